/* The floor of each map, for the report. It takes long to derive, so all tapes share one. */
#ifndef GBTAPE_ANALYZE_MATCH_FLOORS_H
#define GBTAPE_ANALYZE_MATCH_FLOORS_H

#include <pthread.h>

#include "analyze/figures/fact_tables.h"
#include "lib/game/level.h"
#include "lib/world/map/navmesh.h"

/* The caller sets `lock`, and `meshes` to those of any of the maps. */
struct floors {
    pthread_mutex_t lock;
    const struct navmesh *meshes;
    size_t mesh_count;
    struct lookup by_level;
    struct fact_tables tables; /* `floors` and `floor_patches` */
};

/* Makes the level's floor unless it has one, and returns its number. Any thread may call it. */
size_t floors_find(struct floors *floors, const struct level *level);
void floors_free(struct floors *floors);

#endif
