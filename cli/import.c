#include "capture/import/import.h"

#include "cli/command.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"
#include "lib/util/text.h"

static int format = IMPORT_AUTO;
static struct import_request request;
static word_list port_words;

static const struct option_spec options[] = {
    {"format", IMPORT_FORMAT_NAMES, "what the files are (default: tell from their content)",
     .choice = &format},
    {"port", "PORT",
     "from a packet capture, take the connections to this server port and no others, whatever they "
     "carry; may be repeated",
     .list = &port_words},
    {"keep-line-ends", NULL, "do not turn a raw log's LF line ends back into CRLF",
     .flag = &request.keeps_line_ends},
    {"keep-passwords", NULL, "store passwords unmasked", .flag = &request.keeps_passwords},
    {0},
};

static bool parse_ports(uint16_t *ports, struct error *error)
{
    for (size_t i = 0; i < port_words.count; i++) {
        int64_t port = 0;

        if (!parse_integer(span_of(port_words.items[i]), &port) || port < 1 || port > UINT16_MAX)
            return FAIL(error, "--port takes a number from 1 to 65535, not '%s'",
                        port_words.items[i]);
        ports[i] = (uint16_t)port;
    }
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    uint16_t *const ports = xcalloc(port_words.count, sizeof *ports);
    struct import_result result;
    struct error error;

    request.tape = arguments->operands[0];
    request.inputs = (const char *const *)arguments->operands + 1;
    request.input_count = arguments->operand_count - 1;
    request.format = (enum import_format)format;
    request.ports = ports;
    request.port_count = port_words.count;
    interrupt_catch();
    const bool is_ok = parse_ports(ports, &error) && import_run(&request, &result, &error);
    free(ports);
    if (!is_ok)
        return command_fail(&error);
    log_note("imported %zu connection%s into %s%s", result.connections,
             text_plural(result.connections), request.tape,
             result.flaws > 0 ? ", with parts missing" : "");
    return result.flaws > 0 ? EXIT_FINDING : EXIT_FINE;
}

const struct command import_command = {
    .name = "import",
    .usage = "TAPE FILE...",
    .summary = "add transcripts, raw logs, packet captures or other tapes to a tape",
    .description =
        "Adds the connections in each FILE to TAPE, which is created if need be. A FILE\n"
        "is a transcript as cat prints it, a raw log such as nc's output, a pcap or\n"
        "pcapng capture, or another tape. It may be gzipped; - is standard input.\n"
        "\n"
        "If anything fails, TAPE stays as it was. The status is 1 if an input has gaps\n"
        "or damage and the rest of it was imported.",
    .examples = "gbtape import match.db match.tsv\n"
                "gbtape import match.db final.pcapng\n"
                "gbtape import both.db red.db blue.db\n"
                "xz -dc nc.log.xz | gbtape import match.db -",
    .options = options,
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
