/*
 * A level in three dimensions. A handshake tells only points and links, so the rest is derived:
 * floors (floor.h), open air (air.h), and how lifts, jump pads and teleporters move a player.
 *
 * To draw the floor, go through `floor.patches`: each is a line or a triangle, with a margin.
 */
#ifndef GBTAPE_WORLD_MAP_MAP_H
#define GBTAPE_WORLD_MAP_MAP_H

#include "lib/world/map/layout.h"

/* Stock maps for these game types have under 1,000 points, and are under 30,000 units wide. */
enum {
    MAP_MOST_POINTS = 10000,
    MAP_MOST_LINKS = 100000,
    MAP_MOST_ITEMS = 2000,
    MAP_MOST_WIDTH = 65536,
    MAP_MOST_HEIGHT = 16384,
};

/* The engine's defaults, for a lift that the handshake does not describe. */
enum { LIFT_TRAVEL_SECONDS = 1, LIFT_OPEN_SECONDS = 4 };

/* Whether the level has a graph, and no more points, links and items than the limits. */
bool map_check_level(const struct level *level, struct error *error);

/*
 * The level must outlive the map. `mesh` may be NULL, and is not needed afterwards. NULL if the
 * level has no graph or is beyond the limits, or if the mesh is another map's.
 */
struct map *map_new(const struct level *level, const struct navmesh *mesh, struct error *error);
void map_free(struct map *map);

/* The place itself if a player can be there. Otherwise the nearest such on the way to the graph. */
struct vector map_nearest_place(const struct map *map, struct vector place);

/*
 * The points that a player at `from` passes on its way to the point `to`, as graph_find_route gives
 * them. It begins with one that the player can run straight to, if there is any near.
 */
size_t map_find_route(const struct map *map, struct vector from, size_t to, size_t *route,
                      size_t room);

#endif
