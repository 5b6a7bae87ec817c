/* Capture the flag. In another game type these do nothing. */
#ifndef GBTAPE_WORLD_RULES_FLAGS_H
#define GBTAPE_WORLD_RULES_FLAGS_H

#include "lib/world/rules/state.h"

void flags_send_home(struct world *world, int team);
void flags_give(struct world *world, int team, struct player *player);
void flags_put_down(struct world *world, int team, struct vector place);

/* Takes, returns or captures a flag that the player touches. */
void flags_touch(struct world *world, struct player *player);

/* Lets go of the flag that the player carries, if any. */
void flags_drop(struct world *world, const struct player *player);

void flags_tick(struct world *world);

#endif
