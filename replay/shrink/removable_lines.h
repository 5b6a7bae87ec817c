/*
 * A connection in memory, with some of its lines struck out. It plays as a source whose reads keep
 * their times and what is left of their boundaries.
 */
#ifndef GBTAPE_REPLAY_SHRINK_REMOVABLE_LINES_H
#define GBTAPE_REPLAY_SHRINK_REMOVABLE_LINES_H

#include "lib/tape/read/tape.h"
#include "lib/tape/record_source.h"

struct draft;

/* Server lines `first` to `last`, which stay or go together. */
struct unit {
    struct draft *draft;
    size_t first;
    size_t last;
    int64_t time_us;
};

typedef ARRAY(struct unit) unit_list;

/* Of the client's lines it keeps the handshake commands, and requests while their replies stay. */
struct draft *draft_load(struct tape *tape, const struct connection *connection);
void draft_free(struct draft *draft);

/* How deep frames nest. Depth 0 has batches, paths and events; depth 1 their lines. */
size_t draft_depth(const struct draft *draft);

/* Adds what can still be struck out at that depth. Frames stay whole. */
void draft_list_units(struct draft *draft, size_t depth, unit_list *units);

void draft_strike(const struct unit *units, size_t count);

size_t draft_line_count(const struct draft *draft);

/* From the start, as it stands now. */
struct record_source *draft_play(struct draft *draft);

#endif
