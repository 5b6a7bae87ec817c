/* Damage and deaths, and who is told what about them. */
#ifndef GBTAPE_EXAMPLES_ARENA_DAMAGE_H
#define GBTAPE_EXAMPLES_ARENA_DAMAGE_H

#include "examples/arena/world.h"

struct cause {
    struct player *instigator; /* NULL if nobody did it */
    const char *damage_type;
    bool is_bullet;
    bool is_world;
};

/* The victim must be alive. */
void damage_deal(struct world *world, struct player *victim, int damage, struct cause cause);
void damage_kill(struct world *world, struct player *victim, struct cause cause);

#endif
