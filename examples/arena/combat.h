/* Shots, projectiles and explosions. They all travel level with the floor. */
#ifndef GBTAPE_EXAMPLES_ARENA_COMBAT_H
#define GBTAPE_EXAMPLES_ARENA_COMBAT_H

#include "examples/arena/world.h"

/* What is first in the way: a player, a box of explosive ammo, a wall or nothing. */
struct impact {
    struct ray_end end;
    struct player *player;
    struct pickup *box;
};

struct impact combat_trace(struct world *world, const struct player *shooter, struct vector from,
                           struct vector direction, double range);

void combat_tick(struct world *world);

/* Drops whatever a player who leaves has set in motion. */
void combat_forget(struct world *world, const struct player *player);

#endif
