#include "cli/command.h"

#include "lib/tape/read/verify.h"

static const char *recovery_path;

static const struct option_spec options[] = {
    {"recover", "OUT", "save all that can be read to the new tape OUT", .text = &recovery_path},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    bool is_whole = false;

    if (!verify_tape(arguments->operands[0], recovery_path, stdout, &is_whole, &error))
        return command_fail(&error);
    return is_whole ? EXIT_FINE : EXIT_FINDING;
}

const struct command verify_command = {
    .name = "verify",
    .usage = "TAPE [--recover OUT]",
    .summary = "check that a tape is whole, or save what is left of it",
    .description = "Reads every row and block, checks their checksums, and names what is damaged.\n"
                   "The status is 1 if the tape is damaged, has a gap or was not closed.",
    .examples = "gbtape verify match.db\n"
                "gbtape verify broken.db --recover saved.db",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
