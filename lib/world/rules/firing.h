/* What the weapon in hand does while its trigger is held, and when it is let go. */
#ifndef GBTAPE_WORLD_RULES_FIRING_H
#define GBTAPE_WORLD_RULES_FIRING_H

#include "lib/world/rules/state.h"

/* Pulls the trigger of one mode, or lets go with TRIGGER_OFF. */
void firing_set_trigger(struct world *world, struct player *player, enum trigger trigger);

void firing_tick(struct world *world, struct player *player);

#endif
