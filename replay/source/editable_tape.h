/* A group of connections in memory as lines, which shrink and fuzz change and then play. */
#ifndef GBTAPE_REPLAY_SOURCE_EDITABLE_TAPE_H
#define GBTAPE_REPLAY_SOURCE_EDITABLE_TAPE_H

#include "lib/protocol/types.h"
#include "lib/tape/record_source.h"
#include "replay/source/connection_group.h"

/* A line, the start of a line that a read cuts off, or a close or a reset. */
struct entry {
    int64_t time_us;
    uint32_t tie;
    enum side side;
    enum record_kind kind;  /* RECORD_GAP once it has been removed */
    enum message_type type; /* GB_UNKNOWN for all but the server's lines */
    struct span text;
    struct span line_end;
    size_t sent_before; /* how much of the line is in earlier entries */
    bool is_line_start; /* and not a whole line */
    bool begins_read;
};

struct editable_connection {
    struct connection connection;
    struct span self; /* its player's id; empty unless it is a GameBots2004 bot */
    bool has_client_left;
    ARRAY(struct entry) entries;
};

struct editable_tape {
    ARRAY(struct editable_connection) connections;
    ARRAY(char *) texts;
};

/*
 * With `keeps_split_lines`, every read of the server's stays as it was, and lines can be removed
 * but not changed or added. Otherwise a line comes whole, in the read that ended it.
 */
struct editable_tape editable_tape_load(struct tape *tape, const struct connection_group *group,
                                        bool keeps_split_lines);

/* The original must outlive the copy. */
struct editable_tape editable_tape_copy(const struct editable_tape *editable);
void editable_tape_free(struct editable_tape *editable);

/* A copy of the text that lasts as long as the editable tape. */
struct span editable_tape_keep(struct editable_tape *editable, struct span text);

/* Adds a line of the server's, as a read of its own, at the time of what it follows. */
void editable_tape_insert(struct editable_tape *editable, struct editable_connection *connection,
                          size_t index, struct span text);

void entry_remove(struct entry *entry);

/* Empty if it has none. */
struct span entry_value(const struct entry *entry, const char *name);

/* These return false, and change nothing, if the line lacks the attribute. */
bool editable_tape_set_value(struct editable_tape *editable, struct entry *entry, const char *name,
                             struct span value);
bool editable_tape_remove_value(struct editable_tape *editable, struct entry *entry,
                                const char *name);

/* Puts back the connection's entries from `index` on, and what comes after them on the others. */
void editable_tape_delay(struct editable_tape *editable, struct editable_connection *connection,
                         size_t index, int64_t delay_us);

/* The server closes every connection after that time, between frames. */
void editable_tape_close(struct editable_tape *editable, int64_t time_us);

/* Every connection is reset after that time, within a line. */
void editable_tape_drop(struct editable_tape *editable, int64_t time_us);

/* Plays one connection from its start. */
struct editable_reader {
    struct record_source source; /* first, so that it leads back here */
    const struct editable_connection *connection;
    size_t position; /* of the entry after the last read */
    struct buffer read;
};

/* The reader must be zeroed, or have been started before. Free `read` when done. */
void editable_reader_start(struct editable_reader *reader,
                           const struct editable_connection *connection);

#endif
