
#include "lib/tape/write/cut.h"
#include "cli/command.h"
#include "cli/moments.h"
#include "lib/tape/read/moment.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

static int64_t connection_id; /* 0 for each one that the window touches */
static const char *from;
static const char *to;

static const struct option_spec options[] = {
    {"connection", "N", "only this connection, with its run (default: all)",
     .count = &connection_id},
    {"from", "WHEN", "start here", .text = &from},
    {"to", "WHEN", "stop here", .text = &to},
    {0},
};

static bool cut(struct tape *tape, const char *path, struct error *error)
{
    struct window window;

    if ((connection_id != 0 && !tape_connection(tape, connection_id, error)) ||
        !window_resolve(tape, &(struct selection){.connection = connection_id}, from, to, &window,
                        error))
        return false;
    interrupt_catch();
    const size_t saved = cut_save(tape, connection_id, window, path, error);

    if (saved == 0)
        return false;
    log_note("saved %zu connection%s to %s", saved, text_plural(saved), path);
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct tape *const tape = tape_open(arguments->operands[0], &error);

    return command_finish(tape,
                          tape != NULL && moments_prepare(tape, &from, &to, NULL, &error) &&
                              cut(tape, arguments->operands[1], &error),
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
