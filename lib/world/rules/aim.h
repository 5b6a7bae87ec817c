/* Where a shot goes. A bot only names its target: the server aims, with an error of its own. */
#ifndef GBTAPE_WORLD_RULES_AIM_H
#define GBTAPE_WORLD_RULES_AIM_H

#include "lib/world/rules/state.h"

/* The direction of the next shot, from the eye. `speed` is the projectile's. */
struct vector aim_shot(struct world *world, const struct player *shooter,
                       const struct fire_mode *mode, double speed);

#endif
