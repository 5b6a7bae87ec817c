/*
 * A commit writes each track's pieces. A large piece becomes a compressed block at once. A small
 * one becomes a journal row; when a track's journal rows add up to a block, or it ends, they join
 * the backlog that commit_compact works off between commits.
 *
 * Nothing in memory changes until the commit has succeeded.
 */
#include "lib/tape/write/commit.h"

#include <sys/param.h>

enum {
    LARGEST_BLOCK_BYTES = 2 << 20,
    SMALLEST_BLOCK_BYTES = 64 << 10,
    /* A reader holds a block of every open connection, so with many the blocks are smaller. */
    OPEN_BLOCKS_BYTES = 128 << 20,
};

size_t commit_block_bytes(const struct writer *writer)
{
    const size_t share = OPEN_BLOCKS_BYTES / (writer->tracks.count + 1);

    return MAX(SMALLEST_BLOCK_BYTES, MIN(share, LARGEST_BLOCK_BYTES));
}

bool commit_roll_back(struct writer *writer, struct error *error)
{
    database_explain(&writer->database, error);
    sql_run(writer->database.db, "ROLLBACK");
    /* The log may be what has run out of room. */
    if (writer->options.is_live)
        live_checkpoint(&writer->live, &writer->database, true);
    return FAIL_WRAP(error, "cannot write to %s", writer->path);
}

/* When not live, the one transaction runs from writer_open to writer_close. */
static bool run_if_live(const struct writer *writer, const char *sql)
{
    return !writer->options.is_live || sql_run(writer->database.db, sql);
}

static bool goes_to_journal(const struct writer *writer, const struct track *track,
                            const struct piece *piece)
{
    const bool is_all_there_is =
        track->has_ended && track->journal_rows.end == track->journal_rows.first;

    return writer->options.is_live && !is_all_there_is &&
           (size_t)piece->row.bytes < commit_block_bytes(writer) / 4;
}

/* When not live, the last piece of an open track can wait until it is full. */
static size_t count_ready_pieces(const struct writer *writer, const struct track *track)
{
    const bool can_wait = !writer->options.is_live && !track->has_ended && track->pieces.count > 0;

    return track->pieces.count - (can_wait ? 1 : 0);
}

static bool write_description(struct writer *writer, const struct connection *connection)
{
    const struct run_connection_row member = {connection->id, connection->run, connection->route};

    return row_insert(&writer->inserter, TABLE_CONNECTION, connection, SPAN("")) &&
           (member.run == 0 ||
            row_insert(&writer->inserter, TABLE_RUN_CONNECTION, &member, SPAN("")));
}

/* Under heavy traffic the log would grow large, and everything would wait while it was copied. */
static void checkpoint_if_fast(void *context)
{
    struct writer *const writer = context;

    if (writer->encoders.is_fast)
        live_checkpoint(&writer->live, &writer->database, true);
}

/* Encodes first and begins the transaction after, to keep that short. */
static bool write_tracks(struct writer *writer, struct track *const *tracks, size_t count)
{
    ARRAY(struct encoding_job) jobs = {0};

    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count_ready_pieces(writer, tracks[i]); j++) {
            const struct piece *const piece = &tracks[i]->pieces.items[j];

            ARRAY_PUSH(&jobs, (struct encoding_job){
                                  piece->row, &piece->block,
                                  .is_compressed = !goes_to_journal(writer, tracks[i], piece)});
        }
    }
    encoders_run(&writer->encoders, jobs.items, jobs.count,
                 (struct side_job){checkpoint_if_fast, writer});
    bool ok = run_if_live(writer, "BEGIN IMMEDIATE");
    for (size_t i = 0; i < jobs.count; i++) {
        ok = ok && journal_insert(writer->journal, &jobs.items[i]);
        buffer_free(&jobs.items[i].stored);
    }
    free(jobs.items);
    for (size_t i = 0; ok && i < count; i++)
        ok = !tracks[i]->is_dirty || write_description(writer, &tracks[i]->connection);
    return ok;
}

static bool write_runs(struct writer *writer)
{
    for (size_t i = 0; i < writer->events.count; i++)
        if (!row_insert(&writer->inserter, TABLE_RUN_EVENT, &writer->events.items[i], SPAN("")))
            return false;
    for (size_t i = writer->first_dirty_run; i < writer->runs.count; i++)
        if (!row_insert(&writer->inserter, TABLE_RUN, &writer->runs.items[i], SPAN("")))
            return false;
    return true;
}

/* Notes that write_runs has been committed. */
static void mark_runs_committed(struct writer *writer)
{
    writer->events.count = 0;
    writer->first_dirty_run = writer->runs.count;
}

static void add_to_backlog(struct writer *writer, struct journal_range *range)
{
    if (range->end > range->first)
        ARRAY_PUSH(&writer->backlog, *range);
    *range = (struct journal_range){.connection = range->connection};
}

/* Notes that write_tracks has been committed. */
static void mark_track_committed(struct writer *writer, struct track *track)
{
    const size_t count = count_ready_pieces(writer, track);
    struct journal_range *const range = &track->journal_rows;

    for (size_t i = 0; i < count; i++) {
        const struct piece *const piece = &track->pieces.items[i];

        if (!goes_to_journal(writer, track, piece))
            continue;
        if (range->end != piece->row.first_record) {
            add_to_backlog(writer, range);
            range->first = piece->row.first_record;
        }
        range->end = block_row_end(&piece->row);
        range->bytes += piece->row.bytes + piece->row.records;
    }
    if (track->has_ended || (size_t)range->bytes >= commit_block_bytes(writer))
        add_to_backlog(writer, range);
    writer->pending_bytes -= track_drop_pieces(track, count);
    track->is_dirty = false;
}

bool commit_tracks(struct writer *writer, struct error *error)
{
    bool ok = write_tracks(writer, writer->tracks.items, writer->tracks.count);
    size_t kept = 0;

    if (ok && writer->is_header_dirty)
        ok = row_insert(&writer->inserter, TABLE_TAPE, &writer->header, SPAN(""));
    if (!ok || !write_runs(writer) || !run_if_live(writer, "COMMIT"))
        return commit_roll_back(writer, error);

    writer->is_header_dirty = false;
    mark_runs_committed(writer);
    for (size_t i = 0; i < writer->tracks.count; i++) {
        struct track *const track = writer->tracks.items[i];

        mark_track_committed(writer, track);
        if (track->has_ended)
            track_free(track);
        else
            writer->tracks.items[kept++] = track;
    }
    writer->tracks.count = kept;
    return true;
}

void commit_events_ahead(struct writer *writer)
{
    if (writer->options.is_live)
        return;
    if (!writer->has_failed && !write_runs(writer))
        writer->has_failed = !commit_roll_back(writer, &writer->failure);
    mark_runs_committed(writer);
}

void commit_ahead(struct writer *writer, struct track *track)
{
    if (writer->options.is_live)
        return;
    if (!writer->has_failed && !write_tracks(writer, &track, 1))
        writer->has_failed = !commit_roll_back(writer, &writer->failure);
    mark_track_committed(writer, track);
    for (size_t i = writer->tracks.count; track->has_ended && i-- > 0;) {
        if (writer->tracks.items[i] == track) {
            writer->tracks.items[i] = writer->tracks.items[--writer->tracks.count];
            track_free(track);
            return;
        }
    }
}

bool commit_compact(struct writer *writer, struct error *error)
{
    struct journal_range *const range = &ARRAY_LAST(&writer->backlog);
    int64_t rest = 0;

    if (!run_if_live(writer, "BEGIN IMMEDIATE") ||
        !journal_compact(writer->journal, range, &rest) || !run_if_live(writer, "COMMIT"))
        return commit_roll_back(writer, error);
    range->first = rest;
    if (range->first >= range->end)
        writer->backlog.count--;
    return true;
}

bool commit_backlog(struct writer *writer, struct error *error)
{
    while (writer->backlog.count > 0)
        if (!commit_compact(writer, error))
            return false;
    return true;
}
