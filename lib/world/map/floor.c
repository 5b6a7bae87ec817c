#include "lib/world/map/floor.h"

#include "lib/game/graph.h"

enum { CELL_SIZE = 128 };

/* Above any floor there is room for a double jump. */
enum { HEADROOM = 220 };

/* Too high to step over, and low enough for a single jump. */
enum { HURDLE_HEIGHT = 45, HURDLE_WIDTH = 64 };

static double distance_to_edge(struct vector from, struct vector to, struct vector place,
                               double *height)
{
    const struct vector edge = vector_flat(vector_from_to(from, to));
    const double share = clamp(
        vector_dot(vector_from_to(from, place), edge) / (vector_dot(edge, edge) + 1e-9), 0, 1);

    *height = from.z + (to.z - from.z) * share;
    return flat_distance(place, vector_advance(from, edge, share));
}

/* Twice the area as seen from above, with a sign for the order of the corners. */
static double signed_area(struct vector a, struct vector b, struct vector c)
{
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

static double distance_to_triangle(const struct vector *corners, struct vector place,
                                   double *height)
{
    const double whole = signed_area(corners[0], corners[1], corners[2]);
    double least = INFINITY;
    double weighted_height = 0;

    for (size_t i = 0; i < 3; i++) {
        const struct vector from = corners[(i + 1) % 3];
        const struct vector to = corners[(i + 2) % 3];
        const double part = signed_area(from, to, place);
        double edge_height = 0;

        weighted_height += part * corners[i].z;
        if (part * whole > 0)
            continue;
        const double distance = distance_to_edge(from, to, place, &edge_height);
        if (distance < least) {
            least = distance;
            *height = edge_height;
        }
    }
    if (!isinf(least))
        return least;
    *height = weighted_height / whole;
    return 0;
}

double patch_distance(const struct patch *patch, struct vector place, double *height)
{
    const struct vector *const corners = patch->corners;

    if (patch->corner_count == 3)
        return distance_to_triangle(corners, place, height);
    const double distance = distance_to_edge(corners[0], corners[1], place, height);
    if (patch->kind == PATCH_HURDLE) {
        const double length = flat_distance(corners[0], corners[1]);
        const double along =
            vector_dot(vector_from_to(corners[0], place), flat_direction(corners[0], corners[1]));

        if (fabs(along - length / 2) < HURDLE_WIDTH / 2.0)
            *height += HURDLE_HEIGHT;
    }
    return distance;
}

static struct box box_around(struct box box, struct vector place)
{
    return (struct box){
        {lesser(box.low.x, place.x), lesser(box.low.y, place.y), lesser(box.low.z, place.z)},
        {greater(box.high.x, place.x), greater(box.high.y, place.y), greater(box.high.z, place.z)}};
}

struct box patch_bounds(const struct patch *patch)
{
    const struct vector margins = {patch->margin, patch->margin, 0};
    struct box box = {patch->corners[0], patch->corners[0]};

    for (size_t i = 1; i < patch->corner_count; i++)
        box = box_around(box, patch->corners[i]);
    box.high.z = greater(box.high.z, patch->ceiling);
    return (struct box){vector_advance(box.low, margins, -1), vector_advance(box.high, margins, 1)};
}

struct box floor_bounds(const struct floor *floor)
{
    struct box all = {0};

    for (size_t i = 0; i < floor->patches.count; i++) {
        const struct box one = patch_bounds(&floor->patches.items[i]);

        all = i == 0 ? one : box_around(box_around(all, one.low), one.high);
    }
    return all;
}

struct vector patch_normal(const struct patch *patch)
{
    const struct vector a = vector_from_to(patch->corners[0], patch->corners[1]);
    const struct vector b = patch->corner_count == 3
                                ? vector_from_to(patch->corners[0], patch->corners[2])
                                : flat_sideways(a);
    const struct vector cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
                                 a.x * b.y - a.y * b.x};

    if (fabs(cross.z) < 1)
        return (struct vector){0, 0, 1};
    return vector_unit(vector_scale(cross, cross.z > 0 ? 1 : -1));
}

static size_t cell_number(double coordinate, double lowest)
{
    return (size_t)((coordinate - lowest) / CELL_SIZE);
}

/* Without `entries` it only counts. Otherwise it fills each cell from its end. */
static void enter_patch(struct floor *floor, uint32_t index)
{
    const struct patch *const patch = &floor->patches.items[index];
    const struct box box = patch_bounds(patch);
    const struct vector origin = floor->bounds.low;
    double height = 0;

    for (size_t y = cell_number(box.low.y, origin.y); y <= cell_number(box.high.y, origin.y); y++) {
        for (size_t x = cell_number(box.low.x, origin.x); x <= cell_number(box.high.x, origin.x);
             x++) {
            const struct vector centre = {origin.x + ((double)x + 0.5) * CELL_SIZE,
                                          origin.y + ((double)y + 0.5) * CELL_SIZE, 0};
            uint32_t *const first = &floor->first_entries[y * floor->columns + x];

            if (patch_distance(patch, centre, &height) > patch->margin + 0.71 * CELL_SIZE)
                continue;
            if (floor->entries == NULL)
                ++*first;
            else
                floor->entries[--*first] = index;
        }
    }
}

void floor_index(struct floor *floor)
{
    floor->bounds = floor_bounds(floor);
    floor->columns = cell_number(floor->bounds.high.x, floor->bounds.low.x) + 1;
    floor->rows = cell_number(floor->bounds.high.y, floor->bounds.low.y) + 1;

    const size_t cells = floor->columns * floor->rows;
    floor->first_entries = xcalloc(cells + 1, sizeof *floor->first_entries);
    for (uint32_t i = 0; i < floor->patches.count; i++)
        enter_patch(floor, i);
    for (size_t i = 0; i < cells; i++)
        floor->first_entries[i + 1] += floor->first_entries[i];
    floor->entries = xcalloc(floor->first_entries[cells] + 1, sizeof *floor->entries);
    for (uint32_t i = 0; i < floor->patches.count; i++)
        enter_patch(floor, i);
}

void floor_free(struct floor *floor)
{
    free(floor->patches.items);
    free(floor->first_entries);
    free(floor->entries);
}

/* The way to a jump ends below its ledge. */
static bool leads_to(const struct patch *patch, struct vector goal)
{
    const double height = patch->kind == PATCH_CROSSING ? HIGHEST_LEDGE + 1 : BODY_HALF_HEIGHT;

    return patch->corner_count == 2 &&
           (vector_is_near(patch->corners[0], goal, BODY_RADIUS, height) ||
            vector_is_near(patch->corners[1], goal, BODY_RADIUS, height));
}

/*
 * Where a level floor and a ramp overlap, nobody knows which of them is real. The nearest is the
 * best guess, unless one leads to where the player is going. A lower cost is better.
 */
static double doubt(const struct patch *patch, double distance, struct vector goal)
{
    const bool is_under_air = patch->kind == PATCH_CROSSING || patch->kind == PATCH_HURDLE;

    if (patch->kind == PATCH_LIFT)
        return -1000;
    return distance + (is_under_air ? 300 : 0) - (leads_to(patch, goal) ? 600 : 0);
}

/*
 * A guessed floor may reach out over a real ledge. So it does not hold a player who is heading for
 * a place that lies more steeply below it than any ramp could lead.
 */
static bool gives_way(const struct patch *patch, double height, const struct floor_query *query)
{
    const double drop = height - query->goal.z;

    return drop > STEP_HEIGHT && patch->kind <= PATCH_HURDLE &&
           drop > flat_distance(query->place, query->goal);
}

static struct footing search_cell(const struct floor *floor, size_t cell,
                                  const struct floor_query *query, bool may_give_way)
{
    const double z = query->place.z;
    struct footing underfoot = {0};
    struct footing below = {.height = -INFINITY};
    double least_doubt = INFINITY;
    bool is_in_open_air = false;

    for (uint32_t i = floor->first_entries[cell]; i < floor->first_entries[cell + 1]; i++) {
        const struct patch *const patch = &floor->patches.items[floor->entries[i]];
        double height = 0;
        const double distance = patch_distance(patch, query->place, &height);

        if (patch->kind == PATCH_LIFT && query->lift_rises != NULL)
            height += query->lift_rises[patch->lift];
        if (distance > patch->margin || height > z + query->reach_up)
            continue;
        is_in_open_air |= z <= greater(height + HEADROOM, patch->ceiling);
        if (may_give_way && gives_way(patch, height, query))
            continue;
        if (height < z - query->reach_down) {
            if (height > below.height)
                below = (struct footing){patch, height, false};
        } else if (doubt(patch, distance, query->goal) < least_doubt) {
            least_doubt = doubt(patch, distance, query->goal);
            underfoot = (struct footing){patch, height, true};
        }
    }
    below.is_open = is_in_open_air && below.patch != NULL;
    return underfoot.patch != NULL ? underfoot : below;
}

struct footing floor_find(const struct floor *floor, const struct floor_query *query)
{
    const struct vector place = query->place;
    const struct box *const bounds = &floor->bounds;

    if (!(place.x >= bounds->low.x && place.x <= bounds->high.x && place.y >= bounds->low.y &&
          place.y <= bounds->high.y))
        return (struct footing){0};
    const size_t cell =
        cell_number(place.y, bounds->low.y) * floor->columns + cell_number(place.x, bounds->low.x);
    const struct footing footing = search_cell(floor, cell, query, true);

    /* A floor gives way only to another that is below it. */
    if (footing.patch == NULL && query->goal.z < place.z)
        return search_cell(floor, cell, query, false);
    return footing;
}

bool floor_is_walkable(const struct floor *floor, struct vector from, struct vector to)
{
    const double longest_walk = 4000;
    const double distance = flat_distance(from, to);
    struct floor_query query = {from, BODY_HALF_HEIGHT, BODY_HALF_HEIGHT, to, NULL};

    if (!(distance <= longest_walk))
        return false;
    const int steps = (int)(distance / BODY_RADIUS) + 1;
    const struct vector step = vector_scale(vector_flat(vector_from_to(from, to)), 1.0 / steps);
    for (int i = 0; i <= steps; i++) {
        const struct footing footing = floor_find(floor, &query);

        if (!footing.is_open || footing.patch->kind == PATCH_LAVA ||
            footing.height < query.place.z - query.reach_down)
            return false;
        query.place.z = footing.height;
        query.place = vector_advance(query.place, step, 1);
        query.reach_up = query.reach_down = STEP_HEIGHT;
    }
    return fabs(query.place.z - to.z) < 2 * BODY_HALF_HEIGHT;
}
