#include "cli/command.h"

#include "lib/tape/read/describe.h"
#include "lib/tape/read/verify.h"

enum { FORMAT_TEXT, FORMAT_JSON };

static int format = FORMAT_TEXT;

static const struct option_spec options[] = {
    {"format", "text|json", "how to print it (default: text)", .choice = &format},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct buffer out = {0};
    struct tape *const tape = tape_open(arguments->operands[0], &error);

    if (tape == NULL)
        return command_fail(&error);
    if (format == FORMAT_JSON)
        describe_tape_as_json(tape, &out);
    else
        describe_tape_as_text(tape, &out);
    buffer_flush(&out, stdout);
    buffer_free(&out);
    verify_checksums(tape);
    return command_finish(tape, true, &error);
}

const struct command info_command = {
    .name = "info",
    .usage = "TAPE [--format text|json]",
    .summary = "list a tape's connections",
    .description =
        "Lists each connection with its kind, bot, map, times and ending. The status is 1\n"
        "if the tape has a gap or a wrong checksum.",
    .examples = "gbtape info match.db",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
