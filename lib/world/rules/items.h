/* The items on the map: who takes them, what they give, and when they come back. */
#ifndef GBTAPE_WORLD_RULES_ITEMS_H
#define GBTAPE_WORLD_RULES_ITEMS_H

#include "lib/world/rules/state.h"

/* Lays out the level's items as at the start of a match, and removes dropped ones. */
void items_reset(struct world *world);

/* An item of that class. It never appears if the class is a weapon or ammo that is unknown. */
struct placed_item items_describe(const struct game_class *type, struct vector place);

double items_respawn_time(const struct placed_item *item);

/* Whether it is a weapon that is left for the next player. */
bool items_stays(const struct world *world, const struct placed_item *item);

bool items_is_touched(const struct placed_item *item, const struct player *player);

/* Whether it would do the player any good. */
bool items_is_useful(const struct world *world, const struct placed_item *item,
                     const struct player *player);

/* Gives the player what the item holds, and leaves the item as it is. */
void items_give(struct world *world, const struct placed_item *item, struct player *player);

/* Gives it and takes it off the map, unless the game would leave it lying. */
void items_take(struct world *world, struct placed_item *item, struct player *player);

/* Takes whatever the player touches. */
void items_touch(struct world *world, struct player *player);

/* Lays a copy of the weapon in hand on the floor. False if it is empty or cannot be dropped. */
bool items_drop_weapon(struct world *world, const struct player *player, struct vector place);

/* Lays a weapon on the floor for a while. */
void items_add_dropped(struct world *world, struct placed_item item);

void items_tick(struct world *world);

#endif
