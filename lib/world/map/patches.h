/* Derives the patches of a map's floor from its links and from a navmesh. */
#ifndef GBTAPE_WORLD_MAP_PATCHES_H
#define GBTAPE_WORLD_MAP_PATCHES_H

#include "lib/world/map/layout.h"

/* The map must have its lifts and portals already. With a mesh, less is left to guess. */
void patches_add_graph(struct map *map, bool has_mesh);

/* A patch for each triangle, in the same order. */
void patches_add_mesh(struct floor *floor, const struct navmesh *mesh);

/*
 * A navmesh also covers roofs and scenery. This adds only those of its patches, which `whole` has,
 * that are joined to a navigation point. False if the mesh lies under too few of those.
 */
bool patches_add_reachable(struct map *map, const struct floor *whole, const struct navmesh *mesh,
                           struct error *error);

#endif
