/*
 * Where sight and shots can pass. Space is cut into small blocks, each either open or solid. A
 * block is open if it lies above or beside a floor, and is not the floor of an upper storey.
 */
#ifndef GBTAPE_WORLD_MAP_AIR_H
#define GBTAPE_WORLD_MAP_AIR_H

#include "lib/world/map/floor.h"

struct air {
    struct vector origin;
    int sizes[3];    /* in blocks, along x, y and z */
    uint64_t *words; /* a bit for each block, column after column; set if it is open */
    size_t words_in_a_column;
};

struct ray_end {
    double distance;
    struct vector normal; /* of what it hit; zero if it went its whole length */
};

/* The floor must have been indexed. */
void air_build(struct air *air, const struct floor *floor);
void air_free(struct air *air);

/* `direction` has length 1. */
struct ray_end air_cast(const struct air *air, struct vector from, struct vector direction,
                        double length);

bool air_is_clear(const struct air *air, struct vector from, struct vector to);

#endif
