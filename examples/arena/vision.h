/* What a living player is told about itself and about what it sees. */
#ifndef GBTAPE_EXAMPLES_ARENA_VISION_H
#define GBTAPE_EXAMPLES_ARENA_VISION_H

#include "examples/arena/world.h"

enum { TICKS_PER_BATCH = 5, VIEW_DEGREES = 120 };

bool vision_can_see(const struct player *player, struct vector place);

/* Sends the batch, if one is due, and the location update. */
void vision_tick(const struct world *world, struct player *player);

/* A PLS for every player. */
void vision_send_scores(const struct world *world, struct buffer *out);

/* The start of a PLR line, which the control port shares. */
void vision_start_player(struct buffer *out, const struct player *player);

/* The start of an INV line, which the handshake shares. */
void vision_start_item(struct buffer *out, const struct pickup *pickup);

#endif
