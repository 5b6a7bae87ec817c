#include "cli/command.h"

#include "cli/moments.h"
#include "lib/tape/read/moment.h"
#include "lib/tape/write/cut.h"

static struct cut cut;

static const struct option_spec options[] = {
    {"connection", "N", "only this connection, with its run (default: all)",
     .count = &cut.connection},
    {"from", "WHEN", "start here", .text = &cut.from},
    {"to", "WHEN", "stop here", .text = &cut.to},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct tape *const tape = tape_open(arguments->operands[0], &error);

    cut.path = arguments->operands[1];
    return command_finish(tape,
                          tape != NULL && moments_prepare(tape, &cut.from, &cut.to, NULL, &error) &&
                              cut_save(tape, &cut, &error),
                          &error);
}

const struct command cut_command = {
    .name = "cut",
    .usage = "TAPE OUT [--connection N] [--from WHEN] [--to WHEN]",
    .summary = "save a piece of a tape as a new tape",
    .description =
        "The piece keeps the handshake, the bot's inventory, its clock and its seed, so\n"
        "it can be replayed. No batch or path is cut in two. OUT must not exist.\n\n" MOMENT_HELP,
    .examples = "gbtape cut match.db death3.db --connection 2 --from death:3-10s --to death:3",
    .options = options,
    .fewest_operands = 2,
    .most_operands = 2,
    .run = run,
};
