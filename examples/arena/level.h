/*
 * The level's shape, from level.txt: a square tile for each character.
 *
 *   #  wall    =  barrier, low enough to jump and to see over    ~  lava    .  floor
 *   +  path node    P  player start    any other letter: a pickup, as in catalog.c
 */
#ifndef GBTAPE_EXAMPLES_ARENA_LEVEL_H
#define GBTAPE_EXAMPLES_ARENA_LEVEL_H

#include "examples/bot/geometry.h"

#define LEVEL_NAME "DM-Arena"

enum { LEVEL_COLUMNS = 49, LEVEL_ROWS = 31, LEVEL_FLOOR = -128 };

/* A player is a box around its location: this far to each side, and this far down to the feet. */
enum { BODY_RADIUS = 25, BODY_HALF_HEIGHT = 44 };

char level_tile(int column, int row);

/* Where a player who stands in the middle of a tile is. */
struct vector level_tile_centre(int column, int row);

bool level_is_lava(struct vector place);

/* The height of the highest thing under a player there. A wall is infinitely high. */
double level_ground(struct vector place);

struct ray_end {
    double distance;
    struct vector normal; /* zero if it met no wall */
};

/* Follows a direction of length 1 to the first wall, or as far as `range`. */
struct ray_end level_cast(struct vector from, struct vector direction, double range);

bool level_has_sight(struct vector from, struct vector to);

/* From best to worst. */
enum passage { PASSAGE_WALK, PASSAGE_JUMP, PASSAGE_NONE };

/* What it takes to go there in a straight line, keeping out of the lava. */
enum passage level_passage(struct vector from, struct vector to);

#endif
