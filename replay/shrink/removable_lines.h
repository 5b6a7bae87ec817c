/* Which of the server's lines on a connection can be taken away, and which go together. */
#ifndef GBTAPE_REPLAY_SHRINK_REMOVABLE_LINES_H
#define GBTAPE_REPLAY_SHRINK_REMOVABLE_LINES_H

#include "replay/source/editable_tape.h"

struct removable_lines;

/* Entries `first` to `last` of a connection: a line, or a frame such as a batch. */
struct unit {
    struct removable_lines *lines;
    size_t first;
    size_t last;
    int64_t time_us;
};

typedef ARRAY(struct unit) unit_list;

/* Of the client's lines it leaves the handshake commands, and requests while their replies stay. */
struct removable_lines *removable_lines_find(struct editable_connection *connection);
void removable_lines_free(struct removable_lines *lines);

/* How deep frames nest. Depth 0 has batches, paths and events; depth 1 their lines. */
size_t removable_lines_depth(const struct removable_lines *lines);

/* Adds what can still be removed at that depth. Frames stay whole. */
void removable_lines_list(struct removable_lines *lines, size_t depth, unit_list *units);

void units_remove(const struct unit *units, size_t count);

#endif
