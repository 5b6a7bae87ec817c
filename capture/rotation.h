/*
 * The tapes that a recorder has open. New connections go to the newest; an older one is closed
 * when its last connection ends, so that no connection is split. Times here are monotonic.
 */
#ifndef GBTAPE_CAPTURE_ROTATION_H
#define GBTAPE_CAPTURE_ROTATION_H

#include "capture/lint_warnings.h"
#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"

/* How long the disk may take nothing before the match matters more than the recording. */
#define DISK_PATIENCE_US (2 * SECOND)

struct rotation_options {
    const char *name; /* with strftime(3) conversions */
    bool keeps_passwords;
    bool rotates_between_matches;
    int64_t rotate_bytes; /* 0 for never */
    struct rule_set ignored_rules;
};

struct rotation;

/* A connection's place on one of the tapes. */
struct placement {
    struct open_tape *tape;
    struct track *track;
    bool is_bot;
    struct live_linter lint;
};

/* For a connection's `run`: it belongs to the one that was begun here. */
enum { RUN_IN_PROGRESS = -1 };

struct rotation *rotation_open(const struct rotation_options *options, struct error *error);

void rotation_begin(struct rotation *rotation, struct placement *placement,
                    const struct connection *connection);
void rotation_append(struct rotation *rotation, struct placement *placement,
                     const struct record *record);
void rotation_end(struct rotation *rotation, struct placement *placement, int64_t time_us,
                  const char *ended_by, const char *ending);

/* A run stays on its tape. Connections that it opens after a rotation are no part of it. */
void rotation_begin_run(struct rotation *rotation, const struct run *run);
void rotation_add_run_event(struct rotation *rotation, const struct run_event *event);
void rotation_end_run(struct rotation *rotation, const struct run *run);

/* If the new tape cannot be made, it says so and the old one stays in use. */
void rotation_start_next_tape(struct rotation *rotation, int64_t now_us);

/*
 * Returns whether the newest tape is being written. A tape that has been failing for a while, and
 * holds more than its share of memory, gives that up for a gap.
 */
bool rotation_commit(struct rotation *rotation);

void rotation_set_haste(struct rotation *rotation, bool is_in_haste);

/* Compresses one block, if one is due. Returns whether to call again at once. */
bool rotation_compact(struct rotation *rotation);

/* Whether so much awaits a commit that no more should be appended. */
bool rotation_is_crowded(const struct rotation *rotation);

int64_t rotation_file_bytes(struct rotation *rotation);

/* Returns whether every tape it ever had was closed without a gap. */
bool rotation_close(struct rotation *rotation);

#endif
