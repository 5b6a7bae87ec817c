/*
 * Appends connections to a tape, creating it if need be. Only one writer can have a tape open.
 *
 * What is appended stays in memory until it has been committed, so a failed write loses nothing
 * and can be tried again.
 *
 * A *live* writer is the recorder's: each writer_flush commits, so readers can follow the tape.
 * Small commits go to the *journal*, which is uncompressed rows of the table `block`, and are
 * compressed later. Any other writer makes all its changes in one transaction.
 */
#ifndef GBTAPE_TAPE_WRITE_WRITER_H
#define GBTAPE_TAPE_WRITE_WRITER_H

#include "lib/tape/connection.h"
#include "lib/tape/line.h"
#include "lib/tape/record.h"
#include "lib/tape/run.h"
#include "lib/tape/write/writer_options.h"
#include "lib/util/error.h"

struct writer;

/* One connection while it is being written. */
struct track;

struct writer *writer_open(const char *path, struct writer_options options, struct error *error);

/* The tape time of the last thing on the tape; -1 if it has no connections. */
int64_t writer_end_us(const struct writer *writer);

/* The wall-clock time at tape time 0; 0 while that is unknown. */
int64_t writer_origin_unix_us(const struct writer *writer);
void writer_set_origin(struct writer *writer, int64_t unix_us);

/*
 * Starts a connection. The writer gives it its id and counts. It learns the kind, bot name and map
 * from the traffic where they are empty, derives an empty identity from the records, and gives
 * the default clock and seed where the clock origin is 0.
 */
struct track *writer_begin(struct writer *writer, const struct connection *connection);

const struct connection *track_connection(const struct track *track);

/* The listener gets each line as it is appended, with any password masked. */
void track_set_listener(struct track *track, struct line_listener listener);

/* A time earlier than the track's last is moved up to it. Empty reads are ignored. */
void writer_append(struct writer *writer, struct track *track, const struct record *record);

/* Ends the connection, and the caller's use of the track. */
void writer_end(struct writer *writer, struct track *track, int64_t time_us, const char *ended_by,
                const char *ending);

/*
 * Starts a run, and returns the id for its connections to name. The writer counts those and its
 * events. Only the run that was begun last takes events.
 */
int64_t writer_begin_run(struct writer *writer, const struct run *run);
void writer_append_event(struct writer *writer, const struct run_event *event);
struct run_event_sink writer_event_sink(struct writer *writer);

/* Takes the end, the controls and how it ended from `ended`. */
void writer_end_run(struct writer *writer, int64_t id, const struct run *ended);

/* False once a write has failed, when not live: long jobs ask so that they can stop early. */
bool writer_is_healthy(const struct writer *writer, struct error *error);

/* For a recorder that is falling behind: new blocks are plain zstd, and stay that large. */
void writer_compress_fast(struct writer *writer, bool is_fast);

/* Live only. Commits everything appended so far. */
bool writer_flush(struct writer *writer, struct error *error);

/* Whether journal rows are due to be compressed. If so, writer_compact does one block's worth. */
bool writer_has_backlog(const struct writer *writer);
bool writer_compact(struct writer *writer, struct error *error);

/* The memory taken by what is appended and not yet committed. */
size_t writer_pending_bytes(const struct writer *writer);

/* Live only. Frees that memory: the bytes become gaps. Returns whether there were any. */
bool writer_give_up_pending(struct writer *writer);

bool writer_is_file_deleted(const struct writer *writer);

/* The size of the tape's file, less the part that is free. */
int64_t writer_file_bytes(struct writer *writer);

/*
 * Ends the open connections as ENDING_UNKNOWN, commits, and frees the writer. On failure a live
 * tape has gaps or is left unclosed; any other is as it was before writer_open.
 */
bool writer_close(struct writer *writer, struct error *error);

/* Not live only. Frees the writer and leaves the tape as it was; a new one is removed. */
void writer_abandon(struct writer *writer);

#endif
