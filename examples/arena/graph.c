#include "examples/arena/graph.h"

#include <assert.h>
#include <stdio.h>

enum { LONGEST_LINK = 700 };

/* A link is left out if going by way of a third node is no longer than this, in proportion. */
#define HARMLESS_DETOUR 1.12

static const char *node_class(char mark)
{
    if (mark == '+')
        return "PathNode";
    return mark == 'P' ? "PlayerStart" : "InventorySpot";
}

static void add_node(struct graph *graph, int column, int row)
{
    assert(graph->count < MOST_NODES);
    struct node *const node = &graph->nodes[graph->count];

    node->mark = level_tile(column, row);
    node->location = level_tile_centre(column, row);
    snprintf(node->id, sizeof node->id, LEVEL_NAME ".%s%zu", node_class(node->mark),
             graph->count++);
}

/* Until the routes are found, a route's length is that of the straight way, if there is one. */
static void find_passage(struct graph *graph, size_t from, size_t to)
{
    const struct vector start = graph->nodes[from].location;
    const struct vector end = graph->nodes[to].location;
    const double distance = flat_distance(start, end);
    const enum passage passage =
        from != to && distance <= LONGEST_LINK ? level_passage(start, end) : PASSAGE_NONE;

    graph->links[from][to] = passage;
    graph->route_length[from][to] = passage == PASSAGE_NONE ? INFINITY : distance;
}

static void drop_if_needless(struct graph *graph, size_t from, size_t to)
{
    const double direct = graph->route_length[from][to];

    for (size_t via = 0; via < graph->count && graph->links[from][to] != PASSAGE_NONE; via++) {
        const double first = graph->route_length[from][via];
        const double second = graph->route_length[via][to];

        if (first < direct && second < direct && first + second < direct * HARMLESS_DETOUR)
            graph->links[from][to] = PASSAGE_NONE;
    }
}

static void start_route(struct graph *graph, size_t from, size_t to)
{
    graph->next_hop[from][to] = to;
    if (graph->links[from][to] == PASSAGE_NONE)
        graph->route_length[from][to] = from == to ? 0 : INFINITY;
}

static void for_each_pair(struct graph *graph, void (*visit)(struct graph *, size_t, size_t))
{
    for (size_t from = 0; from < graph->count; from++)
        for (size_t to = 0; to < graph->count; to++)
            visit(graph, from, to);
}

/* One round of Floyd and Warshall's algorithm. */
static void shorten_routes(struct graph *graph, size_t via)
{
    for (size_t from = 0; from < graph->count; from++) {
        for (size_t to = 0; to < graph->count; to++) {
            const double length = graph->route_length[from][via] + graph->route_length[via][to];

            if (length < graph->route_length[from][to]) {
                graph->route_length[from][to] = length;
                graph->next_hop[from][to] = graph->next_hop[from][via];
            }
        }
    }
}

void graph_build(struct graph *graph)
{
    for (int row = 0; row < LEVEL_ROWS; row++)
        for (int column = 0; column < LEVEL_COLUMNS; column++)
            if (strchr("#=~.", level_tile(column, row)) == NULL)
                add_node(graph, column, row);
    for_each_pair(graph, find_passage);
    for_each_pair(graph, drop_if_needless);
    for_each_pair(graph, start_route);
    for (size_t via = 0; via < graph->count; via++)
        shorten_routes(graph, via);
}

/* The nearest node in sight, or MOST_NODES for a place outside the level. */
static size_t nearest_node(const struct graph *graph, struct vector place)
{
    size_t nearest = MOST_NODES;
    double least = INFINITY;

    for (size_t i = 0; i < graph->count; i++) {
        const double distance = flat_distance(graph->nodes[i].location, place);

        if (distance < least && level_has_sight(graph->nodes[i].location, place)) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}

size_t graph_route(const struct graph *graph, struct vector from, struct vector to,
                   const struct node **route, size_t capacity)
{
    const size_t goal = nearest_node(graph, to);
    size_t at = nearest_node(graph, from);
    size_t count = 0;

    if (at == MOST_NODES || goal == MOST_NODES)
        return 0;
    /* The nearest node may lie behind. */
    if (level_passage(from, graph->nodes[graph->next_hop[at][goal]].location) == PASSAGE_WALK)
        at = graph->next_hop[at][goal];
    for (; count < capacity; at = graph->next_hop[at][goal]) {
        route[count++] = &graph->nodes[at];
        if (at == goal)
            break;
    }
    return count;
}
