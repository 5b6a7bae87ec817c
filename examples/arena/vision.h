/* What a living player is told about itself and about what it sees. */
#ifndef GBTAPE_EXAMPLES_ARENA_SENSES_H
#define GBTAPE_EXAMPLES_ARENA_SENSES_H

#include "examples/arena/world.h"

enum { TICKS_PER_BATCH = 5, VIEW_DEGREES = 120 };

bool senses_can_see(const struct player *player, struct vector place);

/* Sends the batch, if one is due, and the location update. */
void senses_tick(const struct world *world, struct player *player);

/* The start of an INV line, which the handshake shares. */
void senses_start_item(struct buffer *out, const struct pickup *pickup);

#endif
