/* Every message and command of GameBots2004, with its attributes, as its source has them. */
#ifndef GBTAPE_PROTOCOL_VOCABULARY_H
#define GBTAPE_PROTOCOL_VOCABULARY_H

#include "lib/protocol/side.h"
#include "lib/protocol/types.h"

/* Bits for the kinds of connection. */
enum { ON_BOT = 1, ON_CONTROL = 2, ON_OBSERVER = 4, ON_ALL = 7 };

struct vocabulary_entry {
    enum side side;
    unsigned int connections;
    enum message_type type;
    const char *attributes; /* words of the form Name:kind, or Name?:kind */
};

enum value_kind {
    VALUE_TEXT,
    VALUE_ID,
    VALUE_BOOL,
    VALUE_INT,
    VALUE_FLOAT,
    VALUE_VECTOR,
    VALUE_ROTATOR,
};

struct known_attribute {
    struct span name;
    enum value_kind kind;
    bool is_optional; /* the server may leave it out, or a command does something without it */
};

/* NULL if that side sends no such type on any of those connections. */
const struct vocabulary_entry *vocabulary_find(enum side side, enum message_type type,
                                               unsigned int connections);

struct known_attributes {
    const struct known_attribute *items;
    size_t count;
};

const struct known_attributes *vocabulary_attributes(const struct vocabulary_entry *entry);

/* Ignores case. */
bool vocabulary_find_attribute(const struct vocabulary_entry *entry, struct span name,
                               struct known_attribute *attribute);

/* One of the few lines for an observer that are plain words, and no message. */
bool vocabulary_is_notice(struct span line);

#endif
