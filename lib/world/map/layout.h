/* What a map is made of. map.h builds it. */
#ifndef GBTAPE_WORLD_MAP_LAYOUT_H
#define GBTAPE_WORLD_MAP_LAYOUT_H

#include "lib/game/graph.h"
#include "lib/world/map/air.h"
#include "lib/world/map/navmesh.h"

enum { GRAVITY = 950 };

struct lift {
    size_t point;              /* its centre */
    const struct mover *mover; /* NULL if the handshake did not list it */
    struct vector rest_place;  /* of its centre */
    double rise;               /* to its other end; negative if it rests at the top */
    double travel_seconds;
    double open_seconds;
};

/* A jump pad or a teleporter. */
struct portal {
    struct vector place;
    struct vector target;
    bool is_teleporter;
    struct vector velocity; /* that a jump pad gives */
    double top;             /* of that flight */
};

struct map {
    const struct level *level;
    struct graph *graph;
    struct floor floor;
    struct air air;
    ARRAY(struct lift) lifts;
    ARRAY(struct portal) portals;
};

#endif
