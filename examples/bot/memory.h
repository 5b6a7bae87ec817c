/* What the bot knows, gathered from the server's messages. */
#ifndef GBTAPE_EXAMPLES_BOT_MEMORY_H
#define GBTAPE_EXAMPLES_BOT_MEMORY_H

#include "lib/protocol/message.h"
#include "lib/util/array.h"

enum { LONGEST_PATH = 16 };

/* An id or a class. Empty for none. */
struct label {
    char text[96];
};

struct thing {
    struct label id;
    struct vector location;
};

enum item_use { USE_OTHER, USE_WEAPON, USE_HEALTH };

struct item_class {
    struct label name;
    enum item_use use;
};

struct item {
    struct thing thing;
    enum item_use use;
    double worth_a_visit_from; /* game time */
};

/* Zeroed at the start. */
struct memory {
    /* From the handshake. */
    ARRAY(struct item_class) classes;
    ARRAY(struct item) items;
    bool is_listing_items;

    /* From the latest batch. */
    double time;
    struct vector location;
    double health;
    double ammo;
    struct label weapon;
    struct thing enemy;             /* the nearest in sight */
    ARRAY(struct thing) explosives; /* the Explosive Ammo mutator's boxes in sight */

    /* From events and replies. */
    ARRAY(struct label) weapons; /* in the order they were picked up */
    bool was_ambushed;
    struct vector path[LONGEST_PATH];
    size_t path_size;
};

void memory_note(struct memory *memory, enum message_type type, struct span line);
void memory_free(struct memory *memory);

static inline bool label_is_set(const struct label *label)
{
    return label->text[0] != '\0';
}

static inline bool label_equal(const struct label *a, const struct label *b)
{
    return strcmp(a->text, b->text) == 0;
}

#endif
