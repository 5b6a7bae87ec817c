/* A bot's conversation with the server, from the greeting to its leaving. */
#ifndef GBTAPE_EXAMPLES_ARENA_BOT_PORT_H
#define GBTAPE_EXAMPLES_ARENA_BOT_PORT_H

#include "examples/arena/world.h"

/* Greets a new connection. NULL if the server is full. */
struct player *bot_port_accept(struct world *world);

/* Takes the bot's bytes, cut anywhere. The answers go to its outbox. */
void bot_port_receive(struct world *world, struct player *player, struct span bytes);

/* Frees the player's place. */
void bot_port_release(struct world *world, struct player *player);

#endif
