/* What a client is told of the level and the rules. */
#ifndef GBTAPE_EXAMPLES_ARENA_HANDSHAKE_H
#define GBTAPE_EXAMPLES_ARENA_HANDSHAKE_H

#include "examples/arena/world.h"

/* The answer to READY: everything from SHS to EHS. */
void handshake_send_to_bot(const struct world *world, struct buffer *out);

/* The part of that before the list of players, which is the same on every port. */
void handshake_start(const struct world *world, struct buffer *out);

/* Sections that can be asked for again: SNAV to ENAV, and SINV to EINV. */
void handshake_send_graph(const struct world *world, struct buffer *out);
void handshake_send_items(const struct world *world, struct buffer *out);

/* CONFCH and INITED. */
void handshake_send_settings(const struct player *player, struct buffer *out);
void handshake_send_abilities(const struct player *player, struct buffer *out);

#endif
