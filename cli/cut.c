#include <inttypes.h>

#include "cli/command.h"
#include "cli/moments.h"
#include "lib/tape/read/excerpt.h"
#include "lib/tape/read/moment.h"
#include "lib/tape/write/copy.h"
#include "lib/tape/write/run_copier.h"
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

static bool is_chosen(const struct connection *connection, struct window window,
                      struct error *error)
{
    return (connection_id == 0 || connection->id == connection_id) &&
           excerpt_is_possible(connection, window, error);
}

/* A bot opens all the connections of its run again, even those that end before the window. */
static size_t save_connections(struct tape *tape, struct window window, struct writer *writer,
                               struct error *error)
{
    struct run_copier copier = {.source = tape, .writer = writer, .window = window};
    struct lookup runs = {0};
    size_t saved = 0;

    for (size_t i = 0; i < tape_connection_count(tape); i++)
        if (tape_connection_at(tape, i)->run != 0 &&
            is_chosen(tape_connection_at(tape, i), window, error))
            lookup_add(&runs, (uint64_t)tape_connection_at(tape, i)->run, i);
    for (size_t i = 0; i < tape_connection_count(tape) && !interrupt_requested(); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (!is_chosen(connection, window, error) &&
            (lookup_find(&runs, (uint64_t)connection->run) == NO_INDEX ||
             connection->start_us > window.to_us))
            continue;
        log_progress("cutting connection %" PRId64, connection->id);
        const struct connection adopted = run_copier_adopt(&copier, connection);
        struct record_source *const source = excerpt_open(tape, &adopted, window);
        record_source_save(source, writer);
        excerpt_close(source);
        saved++;
    }
    lookup_free(&runs);
    run_copier_free(&copier);
    return saved;
}

static bool cut(struct tape *tape, const char *path, struct error *error)
{
    struct window window;

    if ((connection_id != 0 && !tape_connection(tape, connection_id, error)) ||
        !window_resolve(tape, &(struct selection){.connection = connection_id}, from, to, &window,
                        error))
        return false;
    interrupt_catch();
    struct writer *const writer = copy_open_target(tape, path, false, error);
    if (writer == NULL)
        return false;

    error_set(error, "%s has no connections", tape_path(tape));
    const size_t saved = save_connections(tape, window, writer, error);
    if (saved == 0 || interrupt_requested()) {
        writer_abandon(writer);
        return interrupt_requested() ? FAIL(error, "interrupted")
                                     : FAIL_WRAP(error, "nothing to cut");
    }
    if (!writer_close(writer, error))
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
