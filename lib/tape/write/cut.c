#include "lib/tape/write/cut.h"

#include <inttypes.h>

#include "lib/tape/read/excerpt.h"
#include "lib/tape/write/copy.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

bool cut_save(struct tape *tape, const struct cut *cut, struct error *error)
{
    struct window window;
    size_t saved = 0;

    if ((cut->connection != 0 && !tape_connection(tape, cut->connection, error)) ||
        !window_resolve(tape, cut->connection, cut->from, cut->to, &window, error))
        return false;
    interrupt_catch();
    struct writer *const writer = copy_open_target(tape, cut->path, error);
    if (writer == NULL)
        return false;

    error_set(error, "%s has no connections", tape_path(tape));
    for (size_t i = 0; i < tape_connection_count(tape) && !interrupt_requested(); i++) {
        const struct connection *const connection = tape_connection_at(tape, i);

        if ((cut->connection != 0 && connection->id != cut->connection) ||
            !excerpt_is_possible(connection, window, error))
            continue;
        log_progress("cutting connection %" PRId64, connection->id);
        struct record_source *const source = excerpt_open(tape, connection, window);
        record_source_save(source, writer);
        excerpt_close(source);
        saved++;
    }
    if (saved == 0 || interrupt_requested()) {
        writer_abandon(writer);
        return interrupt_requested() ? FAIL(error, "interrupted")
                                     : FAIL_WRAP(error, "nothing to cut");
    }
    if (!writer_close(writer, error))
        return false;
    log_note("saved %zu connection%s to %s", saved, text_plural(saved), cut->path);
    return true;
}
