/* A group of connections in memory as lines, which shrink removes lines from and then plays. */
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
    ARRAY(struct entry) entries;
};

struct editable_tape {
    ARRAY(struct editable_connection) connections;
    ARRAY(char *) texts;
};

/* Every read of the server's stays as it was, also one that ends within a line. */
struct editable_tape editable_tape_load(struct tape *tape, const struct connection_group *group);
void editable_tape_free(struct editable_tape *editable);

void entry_remove(struct entry *entry);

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
