/* The navigation graph: a node for each mark on the level, and the shortest routes between them. */
#ifndef GBTAPE_EXAMPLES_ARENA_GRAPH_H
#define GBTAPE_EXAMPLES_ARENA_GRAPH_H

#include "examples/arena/level.h"

enum { MOST_NODES = 128, ID_SIZE = 64 };

struct node {
    char id[ID_SIZE];
    char mark;
    struct vector location;
};

struct graph {
    struct node nodes[MOST_NODES];
    size_t count;
    enum passage links[MOST_NODES][MOST_NODES];
    double route_length[MOST_NODES][MOST_NODES];
    size_t next_hop[MOST_NODES][MOST_NODES];
};

void graph_build(struct graph *graph);

/* Fills `route` with the first nodes on the way, as many as fit, and returns their count. */
size_t graph_route(const struct graph *graph, struct vector from, struct vector to,
                   const struct node **route, size_t capacity);

#endif
