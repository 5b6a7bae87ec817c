/* The players that need no connection. They give the same orders as a bot can. */
#ifndef GBTAPE_WORLD_RULES_BUILT_IN_H
#define GBTAPE_WORLD_RULES_BUILT_IN_H

#include "lib/world/rules/state.h"

void built_in_tick(struct world *world, struct player *player);

#endif
