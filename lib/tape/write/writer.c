#include "lib/tape/write/writer.h"

#include <sys/stat.h>

#include "lib/tape/scan.h"
#include "lib/tape/schema.h"
#include "lib/tape/write/commit.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"
#include "lib/util/secrets.h"

enum { LARGEST_READ_BYTES = 4 << 20, EVENTS_AT_ONCE = 256 };

/* Keeps the tape, or discards it if `error` is NULL. Returns whether it was kept. */
static bool free_writer(struct writer *writer, struct error *error)
{
    for (size_t i = 0; i < writer->tracks.count; i++)
        track_free(writer->tracks.items[i]);
    journal_free(writer->journal);
    encoders_free(&writer->encoders);
    row_inserter_free(&writer->inserter);
    live_release_reserve(&writer->live, &writer->database);
    const bool is_kept = error != NULL && database_finish(&writer->database, writer->path, error);
    if (error == NULL)
        database_discard(&writer->database, writer->path);
    free(writer->tracks.items);
    free(writer->backlog.items);
    free(writer->runs.items);
    free(writer->events.items);
    free(writer->path);
    free(writer);
    return is_kept;
}

/* What a killed recorder left open is ended, and its journal is compressed. */
static void take_over_connection(void *context, int64_t rowid, const void *row)
{
    struct writer *const writer = context;
    const struct connection *const connection = row;

    writer->end_us = clock_later(writer->end_us, connection->end_us);
    if (!writer->header.closed)
        ARRAY_PUSH(&writer->backlog,
                   (struct journal_range){.connection = rowid, .end = connection->records});
    if (strcmp(connection->ending, ENDING_OPEN) == 0) {
        struct track *const track = track_new(connection, rowid, false);

        track->connection = *connection;
        track_end(track, connection->end_us, ENDED_BY_GBTAPE, ENDING_INTERRUPTED);
        ARRAY_PUSH(&writer->tracks, track);
    }
}

static struct run *change_run(struct writer *writer, int64_t id)
{
    const size_t index = (size_t)id - 1;

    if (index < writer->first_dirty_run)
        writer->first_dirty_run = index;
    return &writer->runs.items[index];
}

static void end_open_runs(struct writer *writer, const char *ending)
{
    for (size_t i = 0; i < writer->runs.count; i++)
        if (strcmp(writer->runs.items[i].ending, ENDING_OPEN) == 0)
            span_copy(span_of(ending), change_run(writer, (int64_t)i + 1)->ending,
                      sizeof writer->runs.items[i].ending);
}

static void take_over_run(void *context, int64_t rowid, const void *row)
{
    struct writer *const writer = context;
    const struct run *const run = row;

    (void)rowid;
    ARRAY_PUSH(&writer->runs, *run);
    writer->first_dirty_run = writer->runs.count;
    writer->event_count = run->first_event + run->events - 1;
}

static bool take_over_runs(struct writer *writer)
{
    if (writer->database.version > 1 &&
        !scan_table(writer->database.db, TABLE_RUN, take_over_run, writer))
        return false;
    end_open_runs(writer, ENDING_INTERRUPTED);
    return writer->runs.count == 0 || ARRAY_LAST(&writer->runs).id == (int64_t)writer->runs.count;
}

/* When not live, the transaction stays open until writer_close. */
static bool begin_writing(struct writer *writer, struct error *error)
{
    const struct database *const database = &writer->database;
    const bool is_live = writer->options.is_live;
    const bool is_old = database->version < TAPE_FORMAT_VERSION;

    return (!is_live || live_begin(&writer->live, database, writer->path, error)) &&
           database_run(database, "BEGIN IMMEDIATE", error) &&
           (!is_old || schema_upgrade(database->db, database->version, error)) &&
           (!is_live || database_run(database, "COMMIT", error));
}

static bool take_over_tape(struct writer *writer, struct error *error)
{
    sqlite3 *const db = writer->database.db;
    int64_t last_id = 0;

    if (!scan_header(db, &writer->header) ||
        !scan_table(db, TABLE_CONNECTION, take_over_connection, writer) ||
        !sql_integer(db, "SELECT max(id) FROM connection", &last_id) ||
        last_id != writer->header.connections || !take_over_runs(writer))
        return FAIL(error, "it is damaged; 'gbtape verify --recover' saves what is left");
    writer->header.closed = false;
    span_copy(SPAN(TAPE_WRITTEN_BY), writer->header.written_by, sizeof writer->header.written_by);
    writer->is_header_dirty = true;
    return begin_writing(writer, error);
}

struct writer *writer_open(const char *path, struct writer_options options, struct error *error)
{
    struct database database;

    if (!database_open_to_write(&database, path, options, error))
        return NULL;
    struct writer *const writer = xcalloc(1, sizeof *writer);
    writer->path = xstrdup(path);
    writer->options = options;
    writer->database = database;
    writer->live.reserve_fd = -1;
    writer->inserter.db = database.db;
    writer->journal = journal_new(&writer->inserter, &writer->encoders);
    writer->end_us = writer->latest.time_us = -1;
    if ((take_over_tape(writer, error) || FAIL_WRAP(error, "cannot write to %s", path)) &&
        (!options.is_live || writer_flush(writer, error)))
        return writer;
    free_writer(writer, NULL);
    return NULL;
}

int64_t writer_end_us(const struct writer *writer)
{
    return writer->end_us;
}

int64_t writer_origin_unix_us(const struct writer *writer)
{
    return writer->header.origin_unix_us;
}

void writer_set_origin(struct writer *writer, int64_t unix_us)
{
    writer->header.origin_unix_us = unix_us;
    writer->is_header_dirty = true;
}

struct track *writer_begin(struct writer *writer, const struct connection *connection)
{
    struct track *const track =
        track_new(connection, ++writer->header.connections, !writer->options.keeps_passwords);

    writer->is_header_dirty = true;
    writer->end_us = clock_later(writer->end_us, track->connection.start_us);
    if (connection->run != 0)
        change_run(writer, connection->run)->connections++;
    ARRAY_PUSH(&writer->tracks, track);
    return track;
}

const struct connection *track_connection(const struct track *track)
{
    return &track->connection;
}

void track_set_listener(struct track *track, struct line_listener listener)
{
    track->listener = listener;
}

void writer_append(struct writer *writer, struct track *track, const struct record *record)
{
    struct record part = *record;
    struct span rest = record->kind == RECORD_DATA ? record->bytes : SPAN("");

    if (record->kind == RECORD_DATA && rest.size == 0)
        return;
    part.time_us = tape_time_clamp(clock_later(record->time_us, track->connection.end_us));
    writer->end_us = clock_later(writer->end_us, part.time_us);
    do {
        part.bytes = span_head(rest, LARGEST_READ_BYTES);
        rest = span_skip(rest, part.bytes.size);
        if (!writer->options.keeps_ties)
            part.tie = part.time_us == writer->latest.time_us ? writer->latest.tie + 1 : 0;
        writer->latest.time_us = part.time_us;
        writer->latest.tie = part.tie;
        writer->pending_bytes += part.bytes.size + sizeof(struct block_entry);
        track_append(track, &part, commit_block_bytes(writer));
    } while (rest.size > 0);
    if (track->pieces.count > 1)
        commit_ahead(writer, track);
}

void writer_end(struct writer *writer, struct track *track, int64_t time_us, const char *ended_by,
                const char *ending)
{
    track_end(track, time_us, ended_by, ending);
    writer->end_us = clock_later(writer->end_us, track->connection.end_us);
    commit_ahead(writer, track);
}

int64_t writer_begin_run(struct writer *writer, const struct run *run)
{
    struct run own = *run;

    own.id = (int64_t)writer->runs.count + 1;
    own.start_us = own.end_us = tape_time_clamp(run->start_us);
    own.connections = own.events = 0;
    own.first_event = writer->event_count + 1;
    span_copy(SPAN(ENDING_OPEN), own.ending, sizeof own.ending);
    ARRAY_PUSH(&writer->runs, own);
    return own.id;
}

void writer_append_event(struct writer *writer, const struct run_event *event)
{
    struct run *const run = change_run(writer, (int64_t)writer->runs.count);

    ARRAY_PUSH(&writer->events, *event);
    ARRAY_LAST(&writer->events).id = ++writer->event_count;
    ARRAY_LAST(&writer->events).time_us = tape_time_clamp(event->time_us);
    if (run_event_is_output(event) && !writer->options.keeps_passwords)
        secrets_mask(ARRAY_LAST(&writer->events).text, strlen(event->text));
    run->end_us = clock_later(run->end_us, tape_time_clamp(event->time_us));
    run->events++;
    if (writer->events.count >= EVENTS_AT_ONCE)
        commit_events_ahead(writer);
}

static void take_event(void *writer, const struct run_event *event)
{
    writer_append_event(writer, event);
}

struct run_event_sink writer_event_sink(struct writer *writer)
{
    return (struct run_event_sink){take_event, writer};
}

void writer_end_run(struct writer *writer, int64_t id, const struct run *ended)
{
    struct run *const run = change_run(writer, id);

    run->end_us = clock_later(run->end_us, tape_time_clamp(ended->end_us));
    run->controls = ended->controls;
    run->status = ended->status;
    memcpy(run->ending, ended->ending, sizeof run->ending);
    memcpy(run->failure, ended->failure, sizeof run->failure);
}

bool writer_is_healthy(const struct writer *writer, struct error *error)
{
    if (writer->has_failed)
        *error = writer->failure;
    return !writer->has_failed;
}

void writer_compress_fast(struct writer *writer, bool is_fast)
{
    writer->encoders.is_fast = is_fast;
}

bool writer_flush(struct writer *writer, struct error *error)
{
    bool is_dirty = writer->is_header_dirty || writer->first_dirty_run < writer->runs.count;

    for (size_t i = 0; i < writer->tracks.count; i++)
        is_dirty |= writer->tracks.items[i]->is_dirty;
    if (is_dirty && !commit_tracks(writer, error))
        return false;
    live_checkpoint(&writer->live, &writer->database, false);
    return true;
}

bool writer_has_backlog(const struct writer *writer)
{
    return writer->backlog.count > 0;
}

bool writer_compact(struct writer *writer, struct error *error)
{
    return commit_compact(writer, error);
}

size_t writer_pending_bytes(const struct writer *writer)
{
    return writer->pending_bytes;
}

bool writer_give_up_pending(struct writer *writer)
{
    bool has_lost_bytes = false;

    writer->pending_bytes = 0;
    for (size_t i = 0; i < writer->tracks.count; i++) {
        struct track *const track = writer->tracks.items[i];

        has_lost_bytes |= track_replace_with_gaps(track);
        if (track->pieces.count > 0)
            writer->pending_bytes += block_memory(&track->pieces.items[0].block);
    }
    return has_lost_bytes;
}

bool writer_is_file_deleted(const struct writer *writer)
{
    struct stat status;

    return fstat(writer->database.fd, &status) == 0 && status.st_nlink == 0;
}

int64_t writer_file_bytes(struct writer *writer)
{
    int64_t pages = 0;
    int64_t free_pages = 0;

    sql_integer(writer->database.db, "PRAGMA page_count", &pages);
    sql_integer(writer->database.db, "PRAGMA freelist_count", &free_pages);
    return (pages - free_pages) * writer->database.page_size;
}

static void mark_closed(struct writer *writer)
{
    writer->header.closed = true;
    writer->is_header_dirty = true;
}

static bool close_at_once(struct writer *writer, struct error *error)
{
    struct error ignored;

    mark_closed(writer);
    if (!writer_is_healthy(writer, error) || !commit_tracks(writer, error) ||
        !commit_backlog(writer, error))
        return false;
    if (!sql_run(writer->database.db, "COMMIT"))
        return commit_roll_back(writer, error);
    live_give_back_pages(&writer->database);
    live_end(&writer->database, &ignored);
    return true;
}

/* The first failure may be a passing one, or be cured by the checkpoint that follows it. */
static bool commit_or_retry(struct writer *writer, struct error *error)
{
    if (commit_tracks(writer, error))
        return true;
    live_release_reserve(&writer->live, &writer->database);
    return commit_tracks(writer, error);
}

static bool close_live(struct writer *writer, struct error *error)
{
    struct error later;
    bool is_whole = true;

    if (!commit_or_retry(writer, error)) {
        is_whole = !writer_give_up_pending(writer);
        if (!commit_or_retry(writer, error))
            return false;
    }
    /* These two only make the file smaller. */
    commit_backlog(writer, &later);
    live_give_back_pages(&writer->database);
    mark_closed(writer);
    if (!commit_or_retry(writer, error))
        return false;
    if (!live_end(&writer->database, &later))
        log_warning("%s is closed, but keep %s-wal beside it: %s", writer->path, writer->path,
                    later.text);
    return is_whole;
}

bool writer_close(struct writer *writer, struct error *error)
{
    for (size_t i = 0; i < writer->tracks.count; i++)
        if (!writer->tracks.items[i]->has_ended)
            track_end(writer->tracks.items[i], 0, "", ENDING_UNKNOWN);
    end_open_runs(writer, ENDING_UNKNOWN);
    const bool ok =
        writer->options.is_live ? close_live(writer, error) : close_at_once(writer, error);
    return free_writer(writer, ok || writer->options.is_live ? error : NULL) && ok;
}

void writer_abandon(struct writer *writer)
{
    free_writer(writer, NULL);
}
