#include "lib/world/server/path_reply.h"

#include "lib/world/server/command.h"

/* The length of the engine's route cache. */
enum { LONGEST_PATH = 16 };

/* A place that is further than this from every point is off the map. */
enum { FURTHEST_FROM_A_POINT = 1200 };

static size_t goal_of(const struct map *map, struct span request)
{
    if (command_has(request, "Target"))
        return command_find_point(map->level, command_text(request, "Target"));
    if (!command_has(request, "Location"))
        return NO_INDEX;
    const struct vector place = command_vector(request, "Location");
    const size_t point = graph_nearest_point(map->graph, place);
    return vector_distance(place, map->level->points.items[point].place) <= FURTHEST_FROM_A_POINT
               ? point
               : NO_INDEX;
}

void path_reply_write(const struct map *map, struct vector from, struct span request,
                      struct buffer *out)
{
    const size_t goal = vector_is_known(from) ? goal_of(map, request) : NO_INDEX;
    size_t route[LONGEST_PATH];
    const size_t count =
        goal != NO_INDEX ? map_find_route(map, from, goal, route, LONGEST_PATH) : 0;

    line_start(out, "SPTH");
    line_span(out, "MessageId", command_text(request, "Id"));
    line_end(out);
    for (size_t i = 0; i < count; i++) {
        line_start(out, "IPTH");
        line_text(out, "RouteId", map->level->points.items[route[i]].id);
        line_vector(out, "Location", map->level->points.items[route[i]].place);
        line_end(out);
    }
    line_whole(out, "EPTH");
}
