/* A player that the sample bot's brain plays from inside the arena, with no socket between. */
#ifndef GBTAPE_EXAMPLES_ARENA_PUPPET_H
#define GBTAPE_EXAMPLES_ARENA_PUPPET_H

#include "examples/arena/world.h"

struct puppet {
    char name[ID_SIZE];
    struct player *player;
    struct brain *brain;
    int64_t clock_origin_us;
    struct buffer commands;
};

/* The world must have room for it. `number` picks its name. */
void puppet_start(struct puppet *puppet, struct world *world, size_t number, bool is_native);

/* Empties the player's outbox into the brain, which leaves its answers in `commands`. */
void puppet_think(struct puppet *puppet, int64_t time_us);

/* Empties `commands` into the world. */
void puppet_act(struct puppet *puppet, struct world *world);

void puppet_free(struct puppet *puppet);

#endif
