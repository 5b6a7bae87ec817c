/*
 * Stands between the relay and the disk, which has a thread of its own. Times here are monotonic.
 *
 * While that thread makes progress nothing is lost: heavy senders pause, and a full queue makes
 * recorder_append wait. When it has made none for two seconds the match matters more: bytes are
 * dropped, and a gap is marked in their place.
 */
#ifndef GBTAPE_CAPTURE_RECORDER_H
#define GBTAPE_CAPTURE_RECORDER_H

#include "capture/rotation.h"

struct recorder;

/* One connection. */
struct recording;

struct recorder_status {
    uint64_t bytes;
    uint64_t lost_bytes;
    int64_t file_bytes;
    bool is_stalled;
};

struct recorder *recorder_open(const struct rotation_options *options, struct error *error);

/* Starts the thread. Any fork comes before this. */
bool recorder_start(struct recorder *recorder, struct error *error);

struct recording *recorder_begin(struct recorder *recorder, const struct connection *connection);
void recorder_append(struct recorder *recorder, struct recording *recording,
                     const struct record *record);

/* Whether heavy senders should pause, so that the queue does not fill and hold up the others. */
bool recorder_is_behind(struct recorder *recorder);

/* The two texts must be constants. It is the last use of the recording. */
void recorder_end(struct recorder *recorder, struct recording *recording, const char *ended_by,
                  const char *ending);

/* Of the one bot that the recorder started. */
void recorder_begin_run(struct recorder *recorder, const struct run *run);
void recorder_add_run_event(struct recorder *recorder, const struct run_event *event);
void recorder_end_run(struct recorder *recorder, const struct run *run);

void recorder_rotate(struct recorder *recorder);

/* Call it every so often: it is also what notices, and says, that the disk hangs. */
struct recorder_status recorder_check(struct recorder *recorder);

/* Returns whether all that was relayed is on closed tapes. It does not wait for a hung disk. */
bool recorder_close(struct recorder *recorder);

#endif
