/* A playlist in memory as lines, which can be changed and then played. */
#ifndef GBTAPE_REPLAY_SOURCE_EDITABLE_TAPE_H
#define GBTAPE_REPLAY_SOURCE_EDITABLE_TAPE_H

#include "lib/protocol/types.h"
#include "replay/source/connection_group.h"

/* A line, or a close or a reset. */
struct entry {
    int64_t time_us;
    uint32_t tie;
    enum side side;
    enum record_kind kind;  /* RECORD_GAP once it has been removed */
    enum message_type type; /* GB_UNKNOWN for all but the server's lines */
    struct span text;
    bool begins_read;
    bool lacks_line_end;
};

struct script_connection {
    struct connection connection;
    struct span self; /* its player's id; empty unless it is a GameBots2004 bot */
    bool has_client_left;
    ARRAY(struct entry) entries;
};

struct script {
    ARRAY(struct script_connection) connections;
    ARRAY(char *) texts;
};

struct script script_load(struct tape *tape, const struct connection_group *group);

/* The original must outlive the copy. */
struct script script_copy(const struct script *script);
void script_free(struct script *script);

/* A copy of the text that lasts as long as the script. */
struct span script_keep(struct script *script, struct span text);

/* Adds a line of the server's, as a read of its own, at the time of what it follows. */
void script_insert(struct script *script, struct script_connection *connection, size_t index,
                   struct span text);

void entry_remove(struct entry *entry);

/* Empty if it has none. */
struct span entry_value(const struct entry *entry, const char *name);

/* These return false, and change nothing, if the line lacks the attribute. */
bool script_set_value(struct script *script, struct entry *entry, const char *name,
                      struct span value);
bool script_remove_value(struct script *script, struct entry *entry, const char *name);

/* Puts back the connection's entries from `index` on, and what comes after them on the others. */
void script_delay(struct script *script, struct script_connection *connection, size_t index,
                  int64_t delay_us);

/* The server closes every connection after that time, between frames. */
void script_close(struct script *script, int64_t time_us);

/* Every connection is reset after that time, within a line. */
void script_drop(struct script *script, int64_t time_us);

/* Gives the next read from `*position`, which starts at 0. Its bytes are in `bytes`. */
bool script_next_record(const struct script_connection *connection, size_t *position,
                        struct buffer *bytes, struct record *record);

#endif
