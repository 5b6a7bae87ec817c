/* Pickups, and the weapons that a player carries. */
#ifndef GBTAPE_EXAMPLES_ARENA_ITEMS_H
#define GBTAPE_EXAMPLES_ARENA_ITEMS_H

#include "examples/arena/world.h"

void items_place(struct world *world);

/* Takes a pickup off the level until it is due to return. */
void items_remove(const struct world *world, struct pickup *pickup);

/* Gives the player whatever it touches and can use. */
void items_collect(struct world *world, struct player *player);

/* Hands a player who has just spawned its first weapon. */
void items_equip(struct player *player);

/* Does nothing unless the player has that weapon. */
void items_select_weapon(struct player *player, enum weapon_kind kind);

#endif
