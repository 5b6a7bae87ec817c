#include "lib/tape/read/verify.h"

#include <inttypes.h>
#include <sys/stat.h>

#include "lib/tape/read/cursor.h"
#include "lib/tape/read/internal.h"
#include "lib/tape/read/runs.h"
#include "lib/tape/schema.h"
#include "lib/util/log.h"
#include "lib/util/text.h"

/* One table at a time: checking the whole file would run the SQL of tables that are not ours. */
static void check_structure(struct tape *tape, const char *table)
{
    sqlite3_stmt *const query =
        sql_preparef(tape->database.db, "PRAGMA integrity_check(%s)", table);

    if (sqlite3_step(query) != SQLITE_ROW || !span_equal(column_text(query, 0), SPAN("ok")))
        tape_add_flaw(tape, "SQLite finds the table '%s' damaged", table);
    sqlite3_finalize(query);
}

static void check_file(struct tape *tape)
{
    const struct stored_row *rows = NULL;
    bool is_table_sound = false;
    struct stat status;

    /* These take long transactions, which would make the recorder's log grow. */
    if (tape->state == TAPE_RECORDING)
        return;
    if (tape->state == TAPE_UNCLOSED)
        tape_add_flaw(tape, "it was not closed, so its end may be missing");
    else if (fstat(tape->database.fd, &status) == 0 && status.st_size % SMALL_PAGE_SIZE != 0)
        tape_add_flaw(tape, "the file is cut short, or has bytes added");
    check_structure(tape, "tape");
    check_structure(tape, "connection");
    check_structure(tape, "block");
    if (tape_format_version(tape) > 1) {
        check_structure(tape, "run");
        check_structure(tape, "run_connection");
        check_structure(tape, "run_event");
    }
    store_survey(tape->store, &rows, &is_table_sound);
    if (!is_table_sound && tape->flaw_count == 0)
        tape_add_flaw(tape, "a block that belongs to no connection is damaged");
}

static void check_connection(struct tape *tape, const struct connection *connection)
{
    struct cursor *const cursor = cursor_open(tape, connection->id);
    const size_t flaws_before = tape->flaw_count;
    int64_t bytes = 0;

    for (struct record record; cursor_next(cursor, &record);) {
        bytes += (int64_t)record.bytes.size;
        log_progress("verifying connection %" PRId64 " at %s", connection->id,
                     text_size((uint64_t)bytes).text);
    }
    cursor_close(cursor);
    if (tape->flaw_count == flaws_before && bytes != connection->bytes)
        tape_add_flaw(tape, "connection %" PRId64 ": it holds %" PRId64 " bytes, not %" PRId64,
                      connection->id, bytes, connection->bytes);
}

void verify_checksums(struct tape *tape)
{
    for (size_t i = 0; i < tape->connections.count; i++) {
        const struct connection *const connection = &tape->connections.items[i];
        struct block_row row = {0};
        bool is_sound = connection->gaps == 0;

        while (is_sound && block_row_end(&row) < connection->records)
            is_sound = store_check(tape->store, connection->id, block_row_end(&row), &row);
        if (!is_sound)
            check_connection(tape, connection);
    }
}

void verify_everything(struct tape *tape)
{
    for (size_t i = 0; i < tape->connections.count; i++)
        check_connection(tape, &tape->connections.items[i]);
    for (int64_t id = 1; id <= tape_run_count(tape); id++) {
        struct run_setup setup = run_read_setup(tape, tape_run(tape, id));

        run_setup_free(&setup);
    }
    check_file(tape);
    log_clear_status();
}
