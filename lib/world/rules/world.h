/* A match: who is in it, and how it moves on by one tick. */
#ifndef GBTAPE_WORLD_RULES_WORLD_H
#define GBTAPE_WORLD_RULES_WORLD_H

#include "lib/world/rules/state.h"

/* The map must outlive the world. */
struct world *world_new(const struct map *map, struct game_rules rules, uint64_t seed);
void world_free(struct world *world);

/*
 * Adds a player, which spawns on the next tick. NULL if there is no room. A `team` that does not
 * exist means the smaller one.
 */
struct player *world_join(struct world *world, enum player_kind kind, struct span id,
                          struct span name, int team);

/* Its place can be taken again, so the caller deals with the events before anyone joins. */
void world_leave(struct world *world, struct player *player);

/* The game plays on for a bot that is gone. */
void world_make_built_in(struct player *player);

/* Ids are compared exactly. NULL if there is none. */
struct player *world_find_player(struct world *world, struct span id);

struct vector world_choose_start(struct world *world, const struct player *player);

/* Begins a new life, and ends the last if need be. With NOWHERE the game chooses the start. */
void world_spawn(struct world *world, struct player *player, struct vector place);

/* Sets the clock. Whatever is due at some time stays due at that time. */
void world_set_time(struct world *world, double time);

/* Resets the scores, items, flags and time limit. */
void world_reset_match(struct world *world);

/* Kills and spawns everyone, and then does that. */
void world_restart(struct world *world);

void world_tick(struct world *world);

#endif
