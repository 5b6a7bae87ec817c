/*
 * The sections of a handshake that describe the level, kept as the tape has them. Where the tape
 * lacks something that the real server always sends and that bots rely on, it is added. A weapon or
 * its ammo is described anew if the tape does not give it the limit that the rules keep.
 */
#ifndef GBTAPE_WORLD_SERVER_DESCRIPTION_H
#define GBTAPE_WORLD_SERVER_DESCRIPTION_H

#include "lib/game/level_reader.h"
#include "lib/util/buffer.h"

enum section {
    SECTION_MUTATORS,
    SECTION_CLASSES,
    SECTION_GRAPH,
    SECTION_MOVERS,
    SECTION_ITEMS,
    SECTION_COUNT
};

/* Each section is whole lines, without the two that open and close it. Zeroed, it is empty. */
struct description {
    struct buffer sections[SECTION_COUNT];
};

/* Keeps the line if it belongs to a section, and gives it to the reader. */
void description_read_line(struct description *description, struct level_reader *reader,
                           struct span line);

/* Adds the classes of items and weapons that are missing, and a mover for each lift without one. */
void description_complete(struct description *description, struct level_reader *reader);

bool description_has_class(const struct description *description, const char *pickup_class);

/* Writes an ITC line. */
void description_write_class(struct buffer *out, const struct game_class *type);

/* Begins the MOV line of a lift that is `rise` above its place of rest. */
void description_start_mover(struct buffer *out, const struct mover *mover, double rise,
                             double speed);

void description_free(struct description *description);

#endif
