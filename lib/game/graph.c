#include "lib/game/graph.h"

/* A player this near a point has reached it. Pogamut's bots turn at about 50. */
static const double REACH_RADIUS = 70;
static const double REACH_HEIGHT = 100;
static const double CELL_SIZE = 140;
static const double FURTHEST_FROM_LINK = 200;

enum { MOST_POINTS_IN_A_CELL = 7, STEPS_FOR_A_GRAPH = 1000000, STEPS_FOR_A_SAMPLE = 1000 };

/* The points that can be reached from somewhere in a square of the map. */
struct graph_cell {
    uint32_t count;
    uint32_t points[MOST_POINTS_IN_A_CELL];
};

struct candidate {
    double distance;
    size_t point;
};

/* A binary heap, with the nearest on top. */
typedef ARRAY(struct candidate) candidate_heap;

static int64_t cell_number(double coordinate)
{
    return (int64_t)floor(coordinate / CELL_SIZE);
}

static void add_to_cells(struct graph *graph, size_t point)
{
    const struct vector place = graph->level->points.items[point].place;

    for (int64_t x = cell_number(place.x - REACH_RADIUS); x <= cell_number(place.x + REACH_RADIUS);
         x++) {
        for (int64_t y = cell_number(place.y - REACH_RADIUS);
             y <= cell_number(place.y + REACH_RADIUS); y++) {
            const size_t index =
                lookup_add(&graph->cells_by_place, key_of_pair(x, y), graph->cells.count);

            if (index >= graph->cells.count)
                ARRAY_PUSH(&graph->cells, (struct graph_cell){0});
            struct graph_cell *const cell = &graph->cells.items[index];
            if (cell->count < MOST_POINTS_IN_A_CELL)
                cell->points[cell->count++] = (uint32_t)point;
        }
    }
}

static enum passage passage_of(const struct nav_point *start, const struct nav_point *end,
                               const struct link_end *told)
{
    const int barred = LINK_FLY | LINK_SWIM | LINK_LADDER | LINK_FORBIDDEN | LINK_PLAYERS_ONLY;
    const double rise = end->place.z - start->place.z;
    const double run = flat_distance(start->place, end->place);

    if (told->flags & barred)
        return PASSAGE_NONE;
    if (start->is_teleporter && end->is_teleporter)
        return PASSAGE_TELEPORT;
    if (start->is_jump_pad)
        return PASSAGE_JUMP_PAD;
    if (start->is_lift || end->is_lift)
        return PASSAGE_LIFT;
    /* No floor is steeper than 45 degrees. */
    if (told->needs_tool || rise > HIGHEST_LEDGE + run)
        return PASSAGE_NONE;
    return (told->flags & LINK_JUMP) || told->needs_jump || told->needs_double_jump ||
                   fabs(rise) > STEP_HEIGHT + run
               ? PASSAGE_JUMP
               : PASSAGE_WALK;
}

static void add_links(struct graph *graph, size_t from)
{
    const struct level *const level = graph->level;
    const struct nav_point *const start = &level->points.items[from];

    for (size_t i = 0; i < start->link_count; i++) {
        const struct link_end *const told = &level->link_ends.items[start->first_link + i];
        const size_t to = level_find_point(level, told->id);

        if (to == NO_INDEX)
            continue;
        const struct nav_point *const end = &level->points.items[to];
        const bool is_teleport = start->is_teleporter && end->is_teleporter;
        const double length = is_teleport ? 0 : vector_distance(start->place, end->place);
        ARRAY_PUSH(&graph->links,
                   (struct graph_link){from, to, length, passage_of(start, end, told), told});
    }
    graph->first_links[from + 1] = graph->links.count;
}

struct graph *graph_make(const struct level *level)
{
    struct graph *const graph = xmalloc(sizeof *graph);

    *graph = (struct graph){
        .level = level,
        .first_links = xcalloc(level->points.count + 1, sizeof *graph->first_links),
        .distances = xcalloc(level->points.count, sizeof *graph->distances),
        .previous = xcalloc(level->points.count, sizeof *graph->previous),
        .steps_left = STEPS_FOR_A_GRAPH,
    };
    for (size_t i = 0; i < level->points.count; i++) {
        add_to_cells(graph, i);
        add_links(graph, i);
        graph->distances[i] = INFINITY;
    }
    return graph;
}

void graph_free(struct graph *graph)
{
    free(graph->links.items);
    free(graph->first_links);
    free(graph->cells.items);
    lookup_free(&graph->cells_by_place);
    free(graph->distances);
    free(graph->previous);
    free(graph);
}

size_t graph_point_at(const struct graph *graph, struct vector place)
{
    const size_t index = lookup_find(&graph->cells_by_place,
                                     key_of_pair(cell_number(place.x), cell_number(place.y)));
    size_t nearest = NO_INDEX;
    double least = INFINITY;

    for (size_t i = 0; index != NO_INDEX && i < graph->cells.items[index].count; i++) {
        const size_t point = graph->cells.items[index].points[i];
        const struct vector there = graph->level->points.items[point].place;

        if (vector_is_near(place, there, REACH_RADIUS, REACH_HEIGHT) &&
            vector_distance(place, there) < least) {
            least = vector_distance(place, there);
            nearest = point;
        }
    }
    return nearest;
}

size_t graph_link_between(const struct graph *graph, size_t from, size_t to)
{
    for (size_t i = graph->first_links[from]; i < graph->first_links[from + 1]; i++)
        if (graph->links.items[i].to == to)
            return i;
    return NO_INDEX;
}

size_t graph_nearest_point(const struct graph *graph, struct vector place)
{
    size_t nearest = NO_INDEX;
    double least = INFINITY;

    for (size_t i = 0; i < graph->level->points.count; i++) {
        struct vector offset = vector_from_to(place, graph->level->points.items[i].place);

        offset.z *= 3;
        if (vector_dot(offset, offset) < least || nearest == NO_INDEX) {
            least = vector_dot(offset, offset);
            nearest = i;
        }
    }
    return nearest;
}

void graph_add_budget(struct graph *graph, size_t samples)
{
    graph->steps_left += (int64_t)samples * STEPS_FOR_A_SAMPLE;
}

size_t graph_link_under(struct graph *graph, struct vector place, struct vector aim)
{
    const struct nav_point *const points = graph->level->points.items;
    size_t best = NO_INDEX;
    double least = INFINITY;

    if (graph->steps_left <= 0)
        return NO_INDEX;
    graph->steps_left -= (int64_t)graph->links.count;
    for (size_t i = 0; i < graph->links.count; i++) {
        const struct graph_link *const link = &graph->links.items[i];
        const struct vector end = points[link->to].place;
        const double away = vector_distance_to_segment(place, points[link->from].place, end);

        /* The aim tells a link from its reverse, and from the others that meet it. */
        const double cost = away + (vector_is_known(aim) ? vector_distance(aim, end) / 4 : 0);
        if (link->length > 0 && away <= FURTHEST_FROM_LINK && cost < least) {
            least = cost;
            best = i;
        }
    }
    return best;
}

static void heap_push(candidate_heap *heap, struct candidate candidate)
{
    size_t at = heap->count;

    ARRAY_PUSH(heap, candidate);
    for (; at > 0 && heap->items[(at - 1) / 2].distance > candidate.distance; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = candidate;
}

static struct candidate heap_pop(candidate_heap *heap)
{
    const struct candidate top = heap->items[0];
    const struct candidate last = heap->items[--heap->count];
    size_t at = 0;

    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        if (child + 1 < heap->count &&
            heap->items[child + 1].distance < heap->items[child].distance)
            child++;
        if (last.distance <= heap->items[child].distance)
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return top;
}

static double plain_length(const struct graph *graph, const struct graph_link *link)
{
    (void)graph;
    return link->length;
}

/* Jumps can fail, high ones most of all, and lifts keep a bot waiting. A way round may be better.
 */
static double cost_for_a_bot(const struct graph *graph, const struct graph_link *link)
{
    static const double surcharges[] = {[PASSAGE_NONE] = INFINITY,
                                        [PASSAGE_JUMP] = 200,
                                        [PASSAGE_LIFT] = 200,
                                        [PASSAGE_JUMP_PAD] = 100,
                                        [PASSAGE_TELEPORT] = 100};
    const struct nav_point *const points = graph->level->points.items;
    const double climb = points[link->to].place.z - points[link->from].place.z - HIGHEST_LEDGE;

    return link->length + surcharges[link->passage] +
           (link->passage == PASSAGE_JUMP ? 20 * greater(0, climb) : 0);
}

/* Dijkstra's algorithm. It leaves the route in `previous`. */
static double search(struct graph *graph, size_t from, size_t to,
                     double (*cost_of)(const struct graph *, const struct graph_link *),
                     int64_t *steps_left)
{
    double *const distances = graph->distances;
    candidate_heap heap = {0};
    ARRAY(size_t) reached = {0};
    double shortest = NAN;

    distances[from] = 0;
    ARRAY_PUSH(&reached, from);
    heap_push(&heap, (struct candidate){0, from});
    while (heap.count > 0 && *steps_left > 0) {
        const struct candidate nearest = heap_pop(&heap);

        if (nearest.point == to) {
            shortest = nearest.distance;
            break;
        }
        if (nearest.distance > distances[nearest.point])
            continue;
        for (size_t i = graph->first_links[nearest.point];
             i < graph->first_links[nearest.point + 1]; i++, --*steps_left) {
            const struct graph_link *const link = &graph->links.items[i];
            const double distance = nearest.distance + cost_of(graph, link);

            if (distance < distances[link->to]) {
                distances[link->to] = distance;
                graph->previous[link->to] = nearest.point;
                ARRAY_PUSH(&reached, link->to);
                heap_push(&heap, (struct candidate){distances[link->to], link->to});
            }
        }
    }
    for (size_t i = 0; i < reached.count; i++)
        distances[reached.items[i]] = INFINITY;
    free(reached.items);
    free(heap.items);
    return shortest;
}

double graph_shortest_route(struct graph *graph, size_t from, size_t to)
{
    return search(graph, from, to, plain_length, &graph->steps_left);
}

size_t graph_find_route(struct graph *graph, size_t from, size_t to, size_t *route, size_t room)
{
    int64_t unlimited = INT64_MAX;
    size_t count = 1;

    if (isnan(search(graph, from, to, cost_for_a_bot, &unlimited)))
        return 0;
    for (size_t point = to; point != from; point = graph->previous[point])
        count++;
    for (size_t point = to, i = count; i-- > 0; point = graph->previous[point])
        if (i < room)
            route[i] = point;
    return count < room ? count : room;
}
