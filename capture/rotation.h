/*
 * The tapes that a recorder has open. New connections go to the newest; an older one is closed
 * when its last connection ends, so that no connection is split. Times here are monotonic.
 */
#ifndef GBTAPE_CAPTURE_ROTATION_H
#define GBTAPE_CAPTURE_ROTATION_H

#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"

/* How long the disk may take nothing before the match matters more than the recording. */
#define DISK_PATIENCE_US (2 * SECOND)

struct shelf_options {
    const char *name; /* with strftime(3) conversions */
    bool keeps_passwords;
    bool rotates_between_matches;
    int64_t rotate_bytes; /* 0 for never */
};

struct shelf;

/* A connection's place on one of the tapes. */
struct slot {
    struct shelved_tape *tape;
    struct track *track;
    bool is_bot;
    bool has_been_warned;
};

struct shelf *shelf_open(const struct shelf_options *options, struct error *error);

void shelf_begin(struct shelf *shelf, struct slot *slot, const struct connection *connection);
void shelf_append(struct shelf *shelf, struct slot *slot, const struct record *record);
void shelf_end(struct shelf *shelf, struct slot *slot, int64_t time_us, const char *ended_by,
               const char *ending);

/* If the new tape cannot be made, it says so and the old one stays in use. */
void shelf_rotate(struct shelf *shelf, int64_t now_us);

/*
 * Returns whether the newest tape is being written. A tape that has been failing for a while, and
 * holds more than its share of memory, gives that up for a gap.
 */
bool shelf_commit(struct shelf *shelf);

/* Compresses one block, if one is due. Returns whether to call again at once. */
bool shelf_compact(struct shelf *shelf);

/* Whether so much awaits a commit that no more should be appended. */
bool shelf_is_crowded(const struct shelf *shelf);

int64_t shelf_file_bytes(struct shelf *shelf);

/* Returns whether every tape it ever had was closed without a gap. */
bool shelf_close(struct shelf *shelf);

#endif
