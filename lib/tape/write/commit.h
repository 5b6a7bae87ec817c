/* The writer's state, and the transactions that move it to the file. */
#ifndef GBTAPE_TAPE_WRITE_COMMIT_H
#define GBTAPE_TAPE_WRITE_COMMIT_H

#include "lib/tape/write/live.h"
#include "lib/tape/write/track.h"
#include "lib/tape/write/writer_options.h"

struct writer {
    char *path;
    struct writer_options options;
    struct database database;
    struct live_file live;
    struct row_inserter inserter;
    struct encoders encoders;
    struct journal *journal;

    struct header_row header;
    bool is_header_dirty;
    ARRAY(struct track *) tracks;
    ARRAY(struct journal_range) backlog; /* journal rows that are due to be compressed */
    ARRAY(struct run) runs;              /* all of the tape's, by id */
    size_t first_dirty_run;              /* its index; the count if none has changed */
    ARRAY(struct run_event) events;      /* that are not yet written */
    int64_t event_count;
    size_t pending_bytes;
    int64_t end_us;
    struct {
        int64_t time_us;
        uint32_t tie;
    } latest;

    bool has_failed; /* only when not live: the first failure, which is final */
    struct error failure;
};

/* The size to cut blocks at, for as many tracks as are open now. */
size_t commit_block_bytes(const struct writer *writer);

/* Writes what has changed, and frees the tracks that have ended. */
bool commit_tracks(struct writer *writer, struct error *error);

/* When not live, writes the events of runs at once. */
void commit_events_ahead(struct writer *writer);

/* When not live, writes what is ready of one track at once, so that memory stays flat. */
void commit_ahead(struct writer *writer, struct track *track);

/* Compresses one block's worth of the backlog; or all of it. */
bool commit_compact(struct writer *writer, struct error *error);
bool commit_backlog(struct writer *writer, struct error *error);

/* Ends the transaction that has failed, says why it did, and returns false. */
bool commit_roll_back(struct writer *writer, struct error *error);

#endif
