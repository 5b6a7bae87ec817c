#include "capture/import/import.h"

#include "cli/command.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

static int format = IMPORT_AUTO;
static bool keeps_passwords;

static const struct option_spec options[] = {
    {"format", IMPORT_FORMAT_NAMES, "what the files are (default: tell from their content)",
     .choice = &format},
    {"keep-passwords", NULL, "store passwords unmasked", .flag = &keeps_passwords},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    const struct import_request request = {
        .tape = arguments->operands[0],
        .inputs = (const char *const *)arguments->operands + 1,
        .input_count = arguments->operand_count - 1,
        .format = (enum import_format)format,
        .keeps_passwords = keeps_passwords,
    };
    struct import_result result;
    struct error error;

    interrupt_catch();
    if (!import_run(&request, &result, &error))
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
