/* What a player can see. */
#ifndef GBTAPE_WORLD_RULES_SIGHT_H
#define GBTAPE_WORLD_RULES_SIGHT_H

#include "lib/world/rules/state.h"

/* Whether nothing stands between them, wherever the viewer faces. */
bool sight_reaches(const struct world *world, const struct player *viewer, struct vector place);
bool sight_reaches_player(const struct world *world, const struct player *viewer,
                          struct vector centre);

/* The narrow view, in which things are noticed. It ignores walls. */
bool sight_is_in_cone(const struct player *viewer, struct vector place);

/* An item, a projectile or a flag: near enough, in the cone and not hidden. */
bool sight_sees_thing(const struct world *world, const struct player *viewer, struct vector place);

/* A player is seen further off, and also from the corner of the eye. */
bool sight_sees_player(const struct world *world, const struct player *viewer,
                       struct vector centre);

#endif
