/* The commands of a bot that has joined: what its body is to do, and its questions. */
#ifndef GBTAPE_EXAMPLES_ARENA_COMMANDS_H
#define GBTAPE_EXAMPLES_ARENA_COMMANDS_H

#include "examples/arena/world.h"

/* As in the game, a command that makes no sense is ignored. */
void commands_run(struct world *world, struct player *player, struct span line);

#endif
