/*
 * Where a player can stand. The floor is a heap of overlapping patches: strips along the links of
 * the graph, and triangles. A wall is wherever there is no patch.
 *
 * Every height here is that of a standing player's centre, as a navigation point's is. A patch
 * holds a player up, but never stops one from below: the map does not tell where ceilings are.
 */
#ifndef GBTAPE_WORLD_MAP_FLOOR_H
#define GBTAPE_WORLD_MAP_FLOOR_H

#include <stdint.h>

#include "lib/game/geometry.h"
#include "lib/util/array.h"

/* A player is an upright cylinder. */
enum { BODY_RADIUS = 25, BODY_HALF_HEIGHT = 44, EYE_HEIGHT = 38 };

enum patch_kind {
    PATCH_WALK,     /* along a link that is walked, or between three such links */
    PATCH_CROSSING, /* under a jump, a drop or a flight, or on the way to a lift */
    PATCH_HURDLE,   /* under a level jump; it has an obstacle in its middle */
    PATCH_LIFT,
    PATCH_MESH,
    PATCH_LAVA,
};

struct patch {
    enum patch_kind kind;
    size_t corner_count; /* 2 for a strip, 3 for a triangle */
    struct vector corners[3];
    double margin;  /* how far it reaches beyond the line or triangle between its corners */
    double ceiling; /* the air above it is open to this height, if that is more than is usual */
    size_t lift;    /* for PATCH_LIFT: its index in the map */
};

struct box {
    struct vector low, high;
};

/* The caller adds the patches to a zeroed one, and then calls floor_index. */
struct floor {
    ARRAY(struct patch) patches;

    /* A grid of square cells, with the patches that reach into each. */
    struct box bounds;
    size_t columns, rows;
    uint32_t *first_entries; /* for each cell, and one past the last */
    uint32_t *entries;
};

/* Seen from above, how far a place is from the patch's line or triangle; and its height there. */
double patch_distance(const struct patch *patch, struct vector place, double *height);

/* With its margin, and from its lowest corner to its highest corner or its ceiling. */
struct box patch_bounds(const struct patch *patch);
struct box floor_bounds(const struct floor *floor);

struct vector patch_normal(const struct patch *patch);

void floor_index(struct floor *floor);
void floor_free(struct floor *floor);

struct floor_query {
    struct vector place;
    double reach_up;          /* a floor that is higher by more than this is no help */
    double reach_down;        /* one that is lower by more than this means a fall */
    struct vector goal;       /* where the player is heading, or NOWHERE */
    const double *lift_rises; /* how far each lift is from rest; NULL if all are at rest */
};

struct footing {
    const struct patch *patch; /* NULL if there is none */
    double height;
    bool is_open; /* otherwise the place is inside a wall, or too far above the floor */
};

/* The floor that a player at that place stands on, or else would fall onto. */
struct footing floor_find(const struct floor *floor, const struct floor_query *query);

/* Whether a player can run straight there, with no jump and no fall. */
bool floor_is_walkable(const struct floor *floor, struct vector from, struct vector to);

#endif
