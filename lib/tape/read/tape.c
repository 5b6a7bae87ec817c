#include "lib/tape/read/tape.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <sys/stat.h>

#include "lib/tape/descriptor.h"
#include "lib/tape/read/internal.h"
#include "lib/tape/scan.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { MOST_NAMED_FLAWS = 100 };

/* Long enough, between visits, for a recorder that is closing to get the file to itself. */
static const int64_t REFRESH_PAUSE_US = 100 * MILLISECOND;

static void add_flaw(struct tape *tape, const char *text)
{
    for (size_t i = 0; i < tape->flaws.count; i++)
        if (strcmp(tape->flaws.items[i], text) == 0)
            return;
    if (tape->flaw_count++ >= MOST_NAMED_FLAWS)
        return;
    ARRAY_PUSH(&tape->flaws, xstrdup(text));
    if (!tape->is_quiet)
        log_warning("%s: %s", tape->path, text);
}

void tape_add_flaw(struct tape *tape, const char *format, ...)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    struct error flaw;
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(flaw.text, sizeof flaw.text, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&lock);
    add_flaw(tape, flaw.text);
    pthread_mutex_unlock(&lock);
}

static void keep_connection(void *context, int64_t rowid, const void *row)
{
    struct tape *const tape = context;

    if (tape->connections.count == 0 || rowid > ARRAY_LAST(&tape->connections).id)
        ARRAY_PUSH(&tape->connections, *(const struct connection *)row);
}

static int compare_ids(const void *left, const void *right)
{
    const struct connection *const a = left;
    const struct connection *const b = right;

    return (a->id > b->id) - (a->id < b->id);
}

static const struct connection *find_among(const struct tape *tape, size_t count, int64_t id)
{
    const struct connection key = {.id = id};

    return count > 0 ? bsearch(&key, tape->connections.items, count, sizeof key, compare_ids)
                     : NULL;
}

/* Makes up a row for each connection that has lost its own but still has blocks. */
static void add_rows_for_orphaned_blocks(struct tape *tape)
{
    const size_t sound_count = tape->connections.count;
    const struct stored_row *rows = NULL;
    bool is_table_sound = false;
    const size_t count = store_survey(tape->store, &rows, &is_table_sound);

    for (size_t i = 0; i < count; i++) {
        const struct block_row *const row = &rows[i].row;

        if (find_among(tape, sound_count, row->connection) != NULL)
            continue;
        if (i == 0 || rows[i - 1].row.connection != row->connection)
            ARRAY_PUSH(&tape->connections, (struct connection){
                                               .id = row->connection,
                                               .kind = KIND_UNKNOWN,
                                               .start_us = row->first_us,
                                               .ending = ENDING_UNKNOWN,
                                               .clock_origin_us = DEFAULT_CLOCK_ORIGIN_US,
                                               .seed = DEFAULT_SEED,
                                           });
        struct connection *const orphan = &ARRAY_LAST(&tape->connections);
        orphan->end_us = row->last_us;
        orphan->records = block_row_end(row);
        orphan->lines += row->lines;
        orphan->bytes += row->bytes;
    }
    ARRAY_SORT(&tape->connections, compare_ids);
}

/* Returns whether any is missing. */
static bool name_missing_connections(struct tape *tape)
{
    int64_t expected = 1;
    bool is_any_missing = false;

    for (size_t i = 0; i <= tape->connections.count; i++) {
        const int64_t id = i < tape->connections.count ? tape->connections.items[i].id
                                                       : tape->header.connections + 1;

        if (id == expected + 1)
            tape_add_flaw(tape, "connection %" PRId64 ": its description is damaged or missing",
                          expected);
        else if (id > expected)
            tape_add_flaw(tape,
                          "connections %" PRId64 " to %" PRId64
                          ": their descriptions are damaged or missing",
                          expected, id - 1);
        is_any_missing |= id > expected;
        expected = id + 1;
    }
    return is_any_missing;
}

static void keep_run(void *context, int64_t rowid, const void *row)
{
    struct tape *const tape = context;

    /* Those after a lost one are left out, so that a run's id gives its place. */
    if (rowid == (int64_t)tape->runs.count + 1)
        ARRAY_PUSH(&tape->runs, *(const struct run *)row);
}

static void join_run(void *context, int64_t rowid, const void *row)
{
    struct tape *const tape = context;
    const struct run_connection_row *const member = row;
    const struct connection *const found = find_among(tape, tape->connections.count, rowid);

    if (member->run > (int64_t)tape->runs.count) {
        tape_add_flaw(tape, "run %" PRId64 ": its description is damaged or missing", member->run);
    } else if (found != NULL) {
        tape->connections.items[found - tape->connections.items].run = member->run;
        tape->connections.items[found - tape->connections.items].route = member->route;
    }
}

static void read_runs(struct tape *tape)
{
    sqlite3 *const db = tape->database.db;
    uint64_t missing = 0;

    tape->runs.count = 0;
    if (tape->database.version == 1)
        return;
    const bool has_runs = scan_table(db, TABLE_RUN, keep_run, tape);
    const bool has_members = scan_table(db, TABLE_RUN_CONNECTION, join_run, tape);
    for (size_t i = 0; i < tape->runs.count; i++)
        missing += (uint64_t)tape->runs.items[i].connections;
    for (size_t i = 0; i < tape->connections.count; i++)
        missing -= tape->connections.items[i].run != 0;
    if (!has_runs || !has_members || missing != 0)
        tape_add_flaw(tape, "its list of runs is damaged");
}

static void read_rows(struct tape *tape)
{
    sqlite3 *const db = tape->database.db;
    /* Asked twice, because a recorder can start or finish while the rows are read. */
    const bool had_writer = database_has_writer(&tape->database);

    tape->connections.count = 0;
    sql_run(db, "BEGIN");
    const bool has_header = scan_header(db, &tape->header);
    const bool has_rows = scan_table(db, TABLE_CONNECTION, keep_connection, tape);
    if (!has_header)
        tape_add_flaw(tape, "its header is damaged");
    const bool is_any_missing = name_missing_connections(tape);
    if (!has_rows && !is_any_missing)
        tape_add_flaw(tape, "its list of connections is damaged");
    if (!has_header || !has_rows || is_any_missing)
        add_rows_for_orphaned_blocks(tape);
    read_runs(tape);
    sql_run(db, "COMMIT");

    if (tape->header.closed)
        tape->state = TAPE_CLOSED;
    else
        tape->state =
            had_writer || database_has_writer(&tape->database) ? TAPE_RECORDING : TAPE_UNCLOSED;
}

bool tape_open_file(struct tape *tape, struct error *error)
{
    if (!database_open_to_read(&tape->database, tape->path, error))
        return false;
    tape->store = store_new(tape->database.db);
    return true;
}

static bool attach(struct tape *tape, struct error *error)
{
    if (!tape_open_file(tape, error))
        return false;
    read_rows(tape);
    if (tape->state == TAPE_UNCLOSED && !tape->is_quiet)
        log_warning("%s was not closed: its recorder was killed, or it was copied too early; keep "
                    "%s-wal, if there is one, beside it",
                    tape->path, tape->path);
    return true;
}

void tape_close_file(struct tape *tape)
{
    store_free(tape->store);
    tape->store = NULL;
    database_close(&tape->database);
}

static struct tape *open_tape(const char *path, bool is_quiet, struct error *error)
{
    struct tape *const tape = xcalloc(1, sizeof *tape);

    tape->path = xstrdup(path);
    tape->is_quiet = is_quiet;
    if (attach(tape, error))
        return tape;
    tape_close(tape);
    return NULL;
}

struct tape *tape_open(const char *path, struct error *error)
{
    return open_tape(path, false, error);
}

struct tape *tape_open_quietly(const char *path, struct error *error)
{
    return open_tape(path, true, error);
}

bool tape_reopen(struct tape *tape, struct error *error)
{
    tape->refreshes++;
    return attach(tape, error);
}

bool tape_refresh(struct tape *tape, struct error *error)
{
    tape_close_file(tape);
    clock_sleep(REFRESH_PAUSE_US);
    return tape_reopen(tape, error);
}

void tape_close(struct tape *tape)
{
    if (tape == NULL)
        return;
    tape_close_file(tape);
    for (size_t i = 0; i < tape->flaws.count; i++)
        free(tape->flaws.items[i]);
    free(tape->flaws.items);
    free(tape->connections.items);
    free(tape->runs.items);
    free(tape->path);
    free(tape);
}

bool tape_is_tape(const char *path)
{
    struct stat status;

    /* Opening a named pipe just to look would disturb whoever writes to it. */
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    const int fd = descriptor_open(path);
    const bool is_tape = database_has_signature(fd);
    descriptor_close(fd);
    return is_tape;
}

const char *tape_path(const struct tape *tape)
{
    return tape->path;
}

enum tape_state tape_state(const struct tape *tape)
{
    return tape->state;
}

bool tape_may_add_to(const struct tape *tape, const struct connection *connection)
{
    return tape->state == TAPE_RECORDING && strcmp(connection->ending, ENDING_OPEN) == 0;
}

int64_t tape_origin_unix_us(const struct tape *tape)
{
    return tape->header.origin_unix_us;
}

int64_t tape_end_us(const struct tape *tape)
{
    int64_t end_us = 0;

    for (size_t i = 0; i < tape->connections.count; i++)
        end_us = clock_later(end_us, tape->connections.items[i].end_us);
    return end_us;
}

size_t tape_connection_count(const struct tape *tape)
{
    return tape->connections.count;
}

const struct connection *tape_connection_at(const struct tape *tape, size_t index)
{
    return &tape->connections.items[index];
}

const struct connection *tape_connection(const struct tape *tape, int64_t id, struct error *error)
{
    const struct connection *const found = find_among(tape, tape->connections.count, id);

    if (found == NULL && tape->connections.count == 0)
        error_set(error, "%s has no connections", tape->path);
    else if (found == NULL)
        error_set(error, "%s has no connection %" PRId64 ": its last is %" PRId64, tape->path, id,
                  ARRAY_LAST(&tape->connections).id);
    return found;
}

int64_t tape_file_bytes(const struct tape *tape)
{
    return scan_file_bytes(tape->database.db);
}

int64_t tape_format_version(const struct tape *tape)
{
    return tape->database.version;
}

size_t tape_flaw_count(const struct tape *tape)
{
    return tape->flaw_count;
}

const char *tape_flaw(const struct tape *tape, size_t index)
{
    return index < tape->flaws.count ? tape->flaws.items[index] : NULL;
}
