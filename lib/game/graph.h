/* A level's navigation points and links, made ready for questions about places and routes. */
#ifndef GBTAPE_GAME_GRAPH_H
#define GBTAPE_GAME_GRAPH_H

#include "lib/game/level.h"

struct graph_link {
    size_t from;
    size_t to;
    double length; /* 0 through a teleporter */
    const struct link_end *told;
};

/* Points have the indexes that they have in the level. */
struct graph {
    const struct level *level;
    ARRAY(struct graph_link) links;
    size_t *first_links; /* for each point, and one past the last */
    ARRAY(struct graph_cell) cells;
    struct lookup cells_by_place;
    double *distances; /* infinite between searches */
    size_t *previous;  /* the point before each, on the routes of the last search */
    int64_t steps_left;
};

/* The level must outlive the graph. */
struct graph *graph_make(const struct level *level);
void graph_free(struct graph *graph);

/* These give NO_INDEX if there is none. */
size_t graph_point_at(const struct graph *graph, struct vector place);
size_t graph_link_between(const struct graph *graph, size_t from, size_t to);

/*
 * The searches below share a budget of steps, which grows with the number of positions asked
 * about, so that no graph makes them slow. Real maps use little of it. Once it is spent they fail.
 */
void graph_add_budget(struct graph *graph, size_t samples);

/* The link that a player at `place` is on, when it heads for `aim`, which may be NOWHERE. */
size_t graph_link_under(struct graph *graph, struct vector place, struct vector aim);

/* NaN if there is no route. */
double graph_shortest_route(struct graph *graph, size_t from, size_t to);

#endif
