/*
 * The built-in level, DM-Arena. level.txt draws it, with a character for each square tile:
 *
 *   #  wall    =  barrier, low enough to jump and to see over    ~  lava    .  floor
 *   +  path node    P  player start    any other letter: an item, as listed in level.c
 */
#ifndef GBTAPE_EXAMPLES_ARENA_LEVEL_H
#define GBTAPE_EXAMPLES_ARENA_LEVEL_H

#include "lib/world/server/scenario.h"

/* Gives the scenario the level's handshake, as a tape would, and the mesh its exact floor. */
void arena_level_describe(struct scenario *scenario, struct navmesh *mesh, bool has_explosive_ammo);

#endif
