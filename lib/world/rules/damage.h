/* Blows, armour and death. */
#ifndef GBTAPE_WORLD_RULES_DAMAGE_H
#define GBTAPE_WORLD_RULES_DAMAGE_H

#include "lib/world/rules/state.h"

struct blow {
    struct player *attacker; /* NULL for the world */
    const struct damage_type *type;
    double damage;
    struct vector push; /* the velocity that it adds */
};

void damage_deal(struct world *world, struct player *victim, struct blow blow);

/* Takes a player off the map, with no death to count or tell of. */
void damage_remove_body(struct world *world, struct player *player);

/* Kills with no blow. `killer` may be NULL. The dead are left as they are. */
void damage_kill(struct world *world, struct player *victim, struct player *killer,
                 const struct damage_type *type);

#endif
