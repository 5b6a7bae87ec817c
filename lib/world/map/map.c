#include "lib/world/map/map.h"

#include "lib/world/map/patches.h"

/* How far a jump pad's flight rises above its higher end. */
enum { FLIGHT_CLEARANCE = 100 };

enum { FURTHEST_FIRST_POINT = 1000 };

/*
 * The server does not tell where a lift goes. It is taken to go to the nearest of its exits on
 * another storey, since one that is further off is reached by jumping from the moving lift.
 */
static void add_lift(struct map *map, size_t index)
{
    const struct nav_point *const points = map->level->points.items;
    const struct mover *const mover = level_find_mover(map->level, points[index].mover);
    struct lift lift = {
        index, mover, points[index].place, 0, LIFT_TRAVEL_SECONDS, LIFT_OPEN_SECONDS};
    double least = INFINITY;

    if (mover != NULL) {
        lift.rest_place.z -= mover->place.z - mover->rest_place.z;
        lift.travel_seconds = clamp(mover->travel_seconds, 0.2, 60);
        lift.open_seconds = clamp(mover->open_seconds, 0.2, 60);
    }
    for (size_t i = map->graph->first_links[index]; i < map->graph->first_links[index + 1]; i++) {
        const struct graph_link *const link = &map->graph->links.items[i];
        const struct vector exit = points[link->to].place;

        if (link->passage == PASSAGE_LIFT && fabs(exit.z - lift.rest_place.z) > 2 * STEP_HEIGHT &&
            flat_distance(exit, lift.rest_place) < least) {
            least = flat_distance(exit, lift.rest_place);
            lift.rise = exit.z - lift.rest_place.z;
        }
    }
    for (size_t i = map->graph->first_links[index]; i < map->graph->first_links[index + 1]; i++)
        if (points[map->graph->links.items[i].to].place.z >
            lift.rest_place.z + greater(0, lift.rise) + HIGHEST_LEDGE)
            map->graph->links.items[i].passage = PASSAGE_NONE;
    ARRAY_PUSH(&map->lifts, lift);
}

/* Nor does it tell a pad's force. This is the throw that comes down on the target. */
static void aim_jump_pad(struct portal *pad)
{
    pad->top = greater(pad->place.z, pad->target.z) + FLIGHT_CLEARANCE +
               flat_distance(pad->place, pad->target) / 16;

    const double rising = sqrt(2 * (pad->top - pad->place.z) / GRAVITY);
    const double falling = sqrt(2 * (pad->top - pad->target.z) / GRAVITY);
    pad->velocity = vector_scale(vector_from_to(pad->place, pad->target), 1 / (rising + falling));
    pad->velocity.z = GRAVITY * rising;
}

/* Of several links from one pad or teleporter, the longest is taken for the real one. */
static void add_portal(struct map *map, size_t index)
{
    const struct nav_point *const points = map->level->points.items;
    const struct vector place = points[index].place;
    struct portal portal = {place, place, .is_teleporter = points[index].is_teleporter};

    for (size_t i = map->graph->first_links[index]; i < map->graph->first_links[index + 1]; i++) {
        const struct graph_link *const link = &map->graph->links.items[i];

        if ((link->passage == PASSAGE_JUMP_PAD || link->passage == PASSAGE_TELEPORT) &&
            vector_distance(place, points[link->to].place) > vector_distance(place, portal.target))
            portal.target = points[link->to].place;
    }
    if (vector_distance(place, portal.target) == 0)
        return;
    if (!portal.is_teleporter)
        aim_jump_pad(&portal);
    ARRAY_PUSH(&map->portals, portal);
}

static bool check_count(size_t count, size_t most, const char *what, struct error *error)
{
    return count <= most ||
           FAIL(error, "the map has more than %zu %s, which is the limit", most, what);
}

bool map_check_level(const struct level *level, struct error *error)
{
    if (level->points.count == 0 || level->link_ends.count == 0)
        return FAIL(error, "there is no navigation graph to build the map from; record a tape that "
                           "has the whole handshake, with its NAV and INGP lines");
    return check_count(level->points.count, MAP_MOST_POINTS, "points", error) &&
           check_count(level->link_ends.count, MAP_MOST_LINKS, "links", error) &&
           check_count(level->items.count, MAP_MOST_ITEMS, "items", error);
}

/* The time that indexing takes grows with the area of all patches' boxes together. */
static bool check_size(const struct floor *floor, struct error *error)
{
    const double most_area = 5e10;
    const struct box bounds = floor_bounds(floor);
    const struct vector size = vector_from_to(bounds.low, bounds.high);
    double area = 0;

    if (size.x > MAP_MOST_WIDTH || size.y > MAP_MOST_WIDTH || size.z > MAP_MOST_HEIGHT)
        return FAIL(error, "the map is %.0f by %.0f by %.0f units; the limit is %d by %d by %d",
                    size.x, size.y, size.z, MAP_MOST_WIDTH, MAP_MOST_WIDTH, MAP_MOST_HEIGHT);
    for (size_t i = 0; i < floor->patches.count; i++) {
        const struct box box = patch_bounds(&floor->patches.items[i]);

        area += (box.high.x - box.low.x + 64) * (box.high.y - box.low.y + 64);
    }
    return area <= most_area ||
           FAIL(error, "the map's links and polygons cover %.0f times the area that is allowed",
                ceil(area / most_area));
}

static bool add_mesh(struct map *map, const struct navmesh *mesh, struct error *error)
{
    struct floor whole = {0};

    patches_add_mesh(&whole, mesh);
    const bool fits = check_size(&whole, error);
    if (fits)
        floor_index(&whole);
    const bool is_added = fits && patches_add_reachable(map, &whole, mesh, error);
    floor_free(&whole);
    return is_added || FAIL_WRAP(error, "the navmesh");
}

static bool build(struct map *map, const struct navmesh *mesh, struct error *error)
{
    for (size_t i = 0; i < map->level->points.count; i++) {
        if (map->level->points.items[i].is_lift)
            add_lift(map, i);
        add_portal(map, i);
    }
    if (mesh != NULL && mesh->is_exact) {
        patches_add_mesh(&map->floor, mesh);
    } else {
        if (mesh != NULL && !add_mesh(map, mesh, error))
            return false;
        patches_add_graph(map, mesh != NULL);
    }
    if (!check_size(&map->floor, error))
        return false;
    floor_index(&map->floor);
    air_build(&map->air, &map->floor);
    return true;
}

struct map *map_new(const struct level *level, const struct navmesh *mesh, struct error *error)
{
    if (!map_check_level(level, error))
        return NULL;
    struct map *const map = xmalloc(sizeof *map);

    *map = (struct map){.level = level, .graph = graph_make(level)};
    if (build(map, mesh, error))
        return map;
    map_free(map);
    return NULL;
}

void map_free(struct map *map)
{
    if (map == NULL)
        return;
    graph_free(map->graph);
    floor_free(&map->floor);
    air_free(&map->air);
    free(map->lifts.items);
    free(map->portals.items);
    free(map);
}

struct vector map_nearest_place(const struct map *map, struct vector place)
{
    const struct vector point =
        map->level->points.items[graph_nearest_point(map->graph, place)].place;
    const int steps = 32;

    for (int i = 0; i < steps; i++) {
        const struct floor_query query = {
            vector_advance(place, vector_from_to(place, point), (double)i / steps),
            2 * BODY_HALF_HEIGHT, 0, NOWHERE, NULL};
        const struct footing footing = floor_find(&map->floor, &query);

        if (footing.is_open)
            return vector_raise(query.place, greater(0, footing.height - query.place.z));
    }
    return point;
}

/* Under a jump, only one end of the floor is at a point. */
static size_t point_at_end_of_floor(const struct map *map, struct vector from)
{
    const struct floor_query query = {from, STEP_HEIGHT, STEP_HEIGHT, NOWHERE, NULL};
    const struct patch *const patch = floor_find(&map->floor, &query).patch;

    for (size_t i = 0; patch != NULL && i < patch->corner_count; i++) {
        const size_t point = graph_nearest_point(map->graph, patch->corners[i]);

        if (vector_distance(map->level->points.items[point].place, patch->corners[i]) == 0)
            return point;
    }
    return graph_nearest_point(map->graph, from);
}

/* The nearest point may be behind a wall or on a ledge. Then the nearest that is not will do. */
static size_t first_point(const struct map *map, struct vector from)
{
    const struct nav_point *const points = map->level->points.items;
    size_t best = graph_nearest_point(map->graph, from);
    double least = FURTHEST_FIRST_POINT;

    if (floor_is_walkable(&map->floor, from, points[best].place))
        return best;
    best = point_at_end_of_floor(map, from);
    for (size_t i = 0; i < map->level->points.count; i++) {
        const double distance = vector_distance(from, points[i].place);

        if (distance < least && floor_is_walkable(&map->floor, from, points[i].place)) {
            least = distance;
            best = i;
        }
    }
    return best;
}

size_t map_find_route(const struct map *map, struct vector from, size_t to, size_t *route,
                      size_t room)
{
    struct graph *const graph = map->graph;
    const size_t first = first_point(map, from);
    size_t start[2];

    /* The first point may lie behind the player, who then need not go back to it. */
    const bool skips_first =
        graph_find_route(graph, first, to, start, 2) == 2 &&
        graph->links.items[graph_link_between(graph, first, start[1])].passage == PASSAGE_WALK &&
        floor_is_walkable(&map->floor, from, map->level->points.items[start[1]].place);
    return graph_find_route(graph, skips_first ? start[1] : first, to, route, room);
}
