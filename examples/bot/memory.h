/* What the bot knows, gathered from the server's messages. */
#ifndef GBTAPE_EXAMPLES_BOT_MEMORY_H
#define GBTAPE_EXAMPLES_BOT_MEMORY_H

#include "lib/game/graph.h"
#include "lib/game/level_reader.h"

enum { LONGEST_PATH = 16 };

/* An id or a class. Empty for none. */
struct label {
    char text[96];
};

struct thing {
    struct label id;
    struct vector location;
};

struct waypoint {
    struct vector location;
    size_t point; /* in the level, or NO_INDEX */
};

struct memory {
    /* From the handshake. */
    struct name_pool pool;
    struct names names;
    struct level *level;
    struct level_reader level_reader;
    struct graph *graph; /* NULL until the handshake is over */

    /* From the latest batch. */
    double time;
    struct vector location;
    double team;
    double health;
    double ammo;
    struct label weapon;
    struct thing enemy;             /* the nearest in sight */
    ARRAY(struct thing) explosives; /* the Explosive Ammo mutator's boxes in sight */

    /* From events and replies. */
    ARRAY(struct label) weapons; /* in the order they were picked up */
    bool was_ambushed;
    struct waypoint path[LONGEST_PATH];
    size_t path_size;
};

void memory_begin(struct memory *memory);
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
