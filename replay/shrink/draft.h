/*
 * A connection in memory, with some of its lines struck out. It plays as a source whose reads keep
 * their times and what is left of their boundaries.
 */
#ifndef GBTAPE_REPLAY_SHRINK_DRAFT_H
#define GBTAPE_REPLAY_SHRINK_DRAFT_H

#include "lib/tape/read/tape.h"
#include "lib/tape/record_source.h"

/* Server lines `first` to `last`, which stay or go together. */
struct unit {
    size_t first;
    size_t last;
};

struct draft;

/* Of the client's lines it keeps the handshake commands, and requests while their replies stay. */
struct draft *draft_load(struct tape *tape, const struct connection *connection);
void draft_free(struct draft *draft);

/* How deep frames nest. Depth 0 has batches, paths and events; depth 1 their lines. */
size_t draft_depth(const struct draft *draft);

/* What can still be struck out at that depth, for the caller to free. Frames stay whole. */
size_t draft_list_units(const struct draft *draft, size_t depth, struct unit **units);

/* The units at depth 0 that start after that tape time are those from the returned index on. */
size_t draft_first_unit_after(const struct draft *draft, const struct unit *units, size_t count,
                              int64_t time_us);

/* Striking nests: restoring a unit leaves out what had been struck within it. */
void draft_strike(struct draft *draft, const struct unit *units, size_t count);
void draft_restore(struct draft *draft, const struct unit *units, size_t count);

size_t draft_line_count(const struct draft *draft);

/* From the start, as it stands now. */
struct record_source *draft_play(struct draft *draft);

#endif
