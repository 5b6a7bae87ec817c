#include "lib/tape/write/cut.h"

#include <inttypes.h>

#include "lib/tape/read/excerpt.h"
#include "lib/tape/write/copy.h"
#include "lib/tape/write/run_copier.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

static bool is_chosen(const struct connection *connection, int64_t connection_id,
                      struct window window, struct error *error)
{
    return (connection_id == 0 || connection->id == connection_id) &&
           excerpt_is_possible(connection, window, error);
}

/* A bot opens all the connections of its run again, even those that end before the window. */
static size_t save_connections(struct tape *tape, int64_t connection_id, struct window window,
                               struct writer *writer, struct error *error)
{
    struct run_copier copier = {.source = tape, .writer = writer, .window = window};
    struct lookup runs = {0};
    size_t saved = 0;

    for (size_t i = 0; i < tape_connection_count(tape); i++)
        if (tape_connection_at(tape, i)->run != 0 &&
            is_chosen(tape_connection_at(tape, i), connection_id, window, error))
            lookup_add(&runs, (uint64_t)tape_connection_at(tape, i)->run, i);
    for (size_t i = 0; i < tape_connection_count(tape) && !interrupt_requested(); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if (!is_chosen(connection, connection_id, window, error) &&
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

size_t cut_save(struct tape *tape, int64_t connection_id, struct window window, const char *path,
                struct error *error)
{
    struct writer *const writer = copy_open_target(tape, path, false, error);

    if (writer == NULL)
        return 0;
    error_set(error, "%s has no connections", tape_path(tape));
    const size_t saved = save_connections(tape, connection_id, window, writer, error);

    if (interrupt_check(error) && (saved > 0 || FAIL_WRAP(error, "nothing to cut")))
        return writer_close(writer, error) ? saved : 0;
    writer_abandon(writer);
    return 0;
}
