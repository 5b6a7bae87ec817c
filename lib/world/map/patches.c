#include "lib/world/map/patches.h"

/* 97% of the places where real players stood are within this of a link. */
enum { WALK_MARGIN = 160, WALK_MARGIN_WITH_MESH = 130, CROSSING_MARGIN = 100 };

/* A mesh ends this far before a ledge or wall. */
enum { MESH_MARGIN = 40 };

enum { JUMP_ROOM = 300, SMALLEST_LIFT = 30, LARGEST_LIFT = 110, MOST_FILLINGS = 100000 };

static void add_strip(struct map *map, enum patch_kind kind, struct vector from, struct vector to,
                      double margin, double ceiling)
{
    ARRAY_PUSH(&map->floor.patches, (struct patch){kind, 2, {from, to}, margin, ceiling, NO_INDEX});
}

static struct vector at_height(struct vector place, double height)
{
    return (struct vector){place.x, place.y, height};
}

/*
 * What lies under a jump is unknown. It is given a floor, so that nobody falls out of the world,
 * but one from which the far end cannot be walked to, unless that is the lower end.
 */
static void add_jump(struct map *map, struct vector from, struct vector to)
{
    const double ceiling = greater(from.z, to.z) + JUMP_ROOM;

    if (fabs(to.z - from.z) <= STEP_HEIGHT)
        add_strip(map, PATCH_HURDLE, from, to, CROSSING_MARGIN, ceiling);
    else if (to.z < from.z)
        add_strip(map, PATCH_CROSSING, at_height(from, to.z), to, CROSSING_MARGIN, ceiling);
    else
        add_strip(map, PATCH_CROSSING, from, at_height(to, greater(from.z, to.z - HIGHEST_LEDGE)),
                  CROSSING_MARGIN, ceiling);
}

static bool is_walked(const struct graph *graph, size_t from, size_t to)
{
    const size_t link = graph_link_between(graph, from, to);

    return link != NO_INDEX && graph->links.items[link].passage == PASSAGE_WALK;
}

static void add_link(struct map *map, const struct graph_link *link, double margin)
{
    const struct nav_point *const from = &map->level->points.items[link->from];
    const struct nav_point *const to = &map->level->points.items[link->to];

    if (link->passage == PASSAGE_WALK) {
        if (link->from < link->to || !is_walked(map->graph, link->to, link->from))
            add_strip(map, PATCH_WALK, from->place, to->place, margin, -INFINITY);
    } else if (link->passage == PASSAGE_JUMP) {
        add_jump(map, from->place, to->place);
    } else if (link->passage == PASSAGE_LIFT) {
        const struct vector exit = from->is_lift ? to->place : from->place;
        const struct vector centre = from->is_lift ? from->place : to->place;

        add_strip(map, PATCH_CROSSING, exit, at_height(centre, exit.z), CROSSING_MARGIN,
                  exit.z + JUMP_ROOM);
    }
}

/* A lift is as large as it can be without carrying off those who wait at its exits. Its shaft has a
 * floor. */
static void add_lift(struct map *map, size_t index)
{
    const struct lift *const lift = &map->lifts.items[index];
    const struct graph *const graph = map->graph;
    const struct vector bottom = vector_raise(lift->rest_place, lesser(0, lift->rise));
    const double ceiling = bottom.z + fabs(lift->rise) + JUMP_ROOM;
    double radius = LARGEST_LIFT;

    for (size_t i = graph->first_links[lift->point]; i < graph->first_links[lift->point + 1]; i++) {
        const struct vector exit = map->level->points.items[graph->links.items[i].to].place;

        radius =
            clamp(flat_distance(lift->rest_place, exit) - 2 * BODY_RADIUS, SMALLEST_LIFT, radius);
    }
    add_strip(map, PATCH_LIFT, lift->rest_place, lift->rest_place, radius, ceiling);
    ARRAY_LAST(&map->floor.patches).lift = index;
    add_strip(map, PATCH_CROSSING, bottom, bottom, radius, ceiling);
}

/* Whether the strips along a triangle's sides would leave a pillar in its middle. */
static bool leaves_a_gap(const struct vector *corners, double margin)
{
    const struct vector side = vector_from_to(corners[0], corners[1]);
    const double twice_area =
        fabs(vector_dot(flat_sideways(side), vector_from_to(corners[0], corners[2])));

    return twice_area >
           margin * (flat_distance(corners[0], corners[1]) + flat_distance(corners[1], corners[2]) +
                     flat_distance(corners[2], corners[0]));
}

/* Three points that can each be walked to from the others are taken to have floor between them. */
static void fill_triangles(struct map *map, double margin)
{
    const struct graph *const graph = map->graph;
    const struct nav_point *const points = map->level->points.items;
    size_t *const reached_from = xcalloc(map->level->points.count, sizeof *reached_from);
    const size_t most_patches = map->floor.patches.count + MOST_FILLINGS;

    for (size_t i = 0; i < graph->links.count && map->floor.patches.count < most_patches; i++) {
        const struct graph_link *const first = &graph->links.items[i];

        if (i == graph->first_links[first->from])
            for (size_t k = i; k < graph->first_links[first->from + 1]; k++)
                if (graph->links.items[k].passage == PASSAGE_WALK)
                    reached_from[graph->links.items[k].to] = first->from + 1;
        if (first->passage != PASSAGE_WALK || first->to < first->from)
            continue;
        for (size_t k = graph->first_links[first->to]; k < graph->first_links[first->to + 1]; k++) {
            const struct graph_link *const second = &graph->links.items[k];
            const struct patch patch = {
                PATCH_WALK,
                3,
                {points[first->from].place, points[first->to].place, points[second->to].place},
                0,
                -INFINITY,
                NO_INDEX};

            if (second->passage == PASSAGE_WALK && second->to > second->from &&
                reached_from[second->to] == first->from + 1 && leaves_a_gap(patch.corners, margin))
                ARRAY_PUSH(&map->floor.patches, patch);
        }
    }
    free(reached_from);
}

void patches_add_graph(struct map *map, bool has_mesh)
{
    const double margin = has_mesh ? WALK_MARGIN_WITH_MESH : WALK_MARGIN;

    for (size_t i = 0; i < map->level->points.count; i++) {
        const struct nav_point *const point = &map->level->points.items[i];

        if (!point->is_lift)
            add_strip(map, PATCH_WALK, point->place, point->place, margin, -INFINITY);
    }
    for (size_t i = 0; i < map->graph->links.count; i++)
        add_link(map, &map->graph->links.items[i], margin);
    for (size_t i = 0; i < map->lifts.count; i++)
        add_lift(map, i);
    for (size_t i = 0; i < map->portals.count; i++) {
        const struct portal *const pad = &map->portals.items[i];
        const double low = lesser(pad->place.z, pad->target.z);

        if (!pad->is_teleporter)
            add_strip(map, PATCH_CROSSING, at_height(pad->place, low), at_height(pad->target, low),
                      WALK_MARGIN, pad->top + JUMP_ROOM);
    }
    fill_triangles(map, margin);
}

void patches_add_mesh(struct floor *floor, const struct navmesh *mesh)
{
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const struct mesh_triangle *const triangle = &mesh->triangles.items[i];
        struct patch patch = {triangle->is_lava ? PATCH_LAVA : PATCH_MESH, 3,
                              .margin = mesh->is_exact ? 0.01 : MESH_MARGIN, .ceiling = -INFINITY,
                              .lift = NO_INDEX};

        for (size_t k = 0; k < 3; k++)
            patch.corners[k] =
                vector_raise(mesh->vertices.items[triangle->corners[k]], NAVMESH_CLEARANCE);
        ARRAY_PUSH(&floor->patches, patch);
    }
}

/* Union-find over the vertices. */
static uint32_t island_of(uint32_t *parents, uint32_t vertex)
{
    while (parents[vertex] != vertex)
        vertex = parents[vertex] = parents[parents[vertex]];
    return vertex;
}

bool patches_add_reachable(struct map *map, const struct floor *whole, const struct navmesh *mesh,
                           struct error *error)
{
    const struct mesh_triangle *const triangles = mesh->triangles.items;
    uint32_t *const parents = xcalloc(mesh->vertices.count, sizeof *parents);
    bool *const is_reached = xcalloc(mesh->vertices.count, sizeof *is_reached);
    size_t points_on_mesh = 0;

    for (uint32_t i = 0; i < mesh->vertices.count; i++)
        parents[i] = i;
    for (size_t i = 0; i < mesh->triangles.count; i++) {
        const uint32_t island = island_of(parents, triangles[i].corners[0]);

        parents[island_of(parents, triangles[i].corners[1])] = island;
        parents[island_of(parents, triangles[i].corners[2])] = island;
    }
    for (size_t i = 0; i < map->level->points.count; i++) {
        const struct floor_query query = {map->level->points.items[i].place, BODY_HALF_HEIGHT,
                                          2 * BODY_HALF_HEIGHT, NOWHERE, NULL};
        const struct footing footing = floor_find(whole, &query);

        if (footing.patch != NULL && footing.height >= query.place.z - query.reach_down) {
            is_reached[island_of(
                parents, triangles[footing.patch - whole->patches.items].corners[0])] = true;
            points_on_mesh++;
        }
    }
    for (size_t i = 0; i < mesh->triangles.count; i++)
        if (is_reached[island_of(parents, triangles[i].corners[0])])
            ARRAY_PUSH(&map->floor.patches, whole->patches.items[i]);
    free(parents);
    free(is_reached);
    return 2 * points_on_mesh >= map->level->points.count ||
           FAIL(error, "it lies under only %zu of the map's %zu points, so it is another map's",
                points_on_mesh, map->level->points.count);
}
