/* What a bot is told before it plays. */
#ifndef GBTAPE_EXAMPLES_ARENA_HANDSHAKE_H
#define GBTAPE_EXAMPLES_ARENA_HANDSHAKE_H

#include "examples/arena/world.h"

/* The answer to READY: everything from SHS to EHS. */
void handshake_send_level(const struct world *world, struct buffer *out);

/* CONFCH and INITED. */
void handshake_send_settings(struct player *player);
void handshake_send_abilities(struct player *player);

#endif
