/* A bot's conversation with the server, from the greeting to its leaving. */
#ifndef GBTAPE_EXAMPLES_ARENA_LOBBY_H
#define GBTAPE_EXAMPLES_ARENA_LOBBY_H

#include "examples/arena/world.h"

/* Greets a new connection. NULL if the server is full. */
struct player *lobby_admit(struct world *world);

/* Takes the bot's bytes, cut anywhere. The answers go to its outbox. */
void lobby_receive(struct world *world, struct player *player, struct span bytes);

/* Frees the player's place. */
void lobby_release(struct world *world, struct player *player);

#endif
