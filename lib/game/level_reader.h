/* Fills a level from the lines of a handshake. Analysis, the world and the sample bot all use it.
 */
#ifndef GBTAPE_GAME_LEVEL_READER_H
#define GBTAPE_GAME_LEVEL_READER_H

#include "lib/game/level.h"

struct level_reader {
    struct level *level;
    struct names *names;
    bool takes_links; /* the last NAV added a point, to which the INGP lines after it belong */
};

/* The caller keeps both, and frees them. */
static inline struct level_reader level_reader_begin(struct level *level, struct names *names)
{
    return (struct level_reader){level, names, false};
}

/*
 * Reads NFO, MUT, ITC, NAV, INGP, MOV and INV, and passes over any other type. The caller leaves
 * out the lines of a batch, which tell only what is in view. False if the line lacks what its type
 * must have.
 */
bool level_read_line(struct level_reader *reader, enum message_type type, struct span line);

#endif
