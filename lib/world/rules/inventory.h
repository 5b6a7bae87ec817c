/* The weapons and ammo that a player carries. */
#ifndef GBTAPE_WORLD_RULES_INVENTORY_H
#define GBTAPE_WORLD_RULES_INVENTORY_H

#include "lib/world/rules/state.h"

/* The two modes of most weapons draw on the same ammo. */
int inventory_ammo(const struct inventory *inventory, enum weapon_kind weapon, enum trigger mode);
void inventory_spend(struct inventory *inventory, enum trigger mode, int rounds);

bool inventory_has_ammo(const struct inventory *inventory, enum weapon_kind weapon);
void inventory_add_ammo(struct inventory *inventory, enum weapon_kind weapon, const int *amounts);
void inventory_add_weapon(struct world *world, struct player *player, enum weapon_kind weapon);

/* Gives what everyone has at a spawn. */
void inventory_hand_out(struct world *world, struct player *player);

/* By the game's own rating, of those that have ammo. */
enum weapon_kind inventory_best_weapon(const struct inventory *inventory);

/* Stops the fire, and begins to put the weapon in hand away. False if nothing changes. */
bool inventory_select(const struct world *world, struct player *player, enum weapon_kind weapon);

/* Takes the weapon in hand away. The next best is drawn at once. */
void inventory_lose_weapon(struct world *world, struct player *player);

void inventory_tick(struct world *world, struct player *player);

#endif
