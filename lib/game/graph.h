/* A level's navigation points and links, made ready for questions about places and routes. */
#ifndef GBTAPE_GAME_GRAPH_H
#define GBTAPE_GAME_GRAPH_H

#include "analyze/sql/facts.h"
#include "lib/game/level.h"

/* Points have the indexes that they have in the level. */
struct graph {
    int64_t row_id;
    int64_t first_point_id;
    int64_t first_link_id;

    const struct level *level;
    ARRAY(struct link) links;
    size_t *first_links; /* for each point, and one past the last */
    ARRAY(struct cell) cells;
    struct lookup cells_by_place;
    double *distances; /* infinite between searches */
    int64_t effort_left;
};

/* Also stores it. */
struct graph *graph_make(struct facts *facts, const struct level *level);
void graph_free(struct graph *graph);

/* These give NO_INDEX if there is none. */
size_t graph_point_at(const struct graph *graph, struct vector place);
size_t graph_link_between(const struct graph *graph, size_t from, size_t to);

/*
 * The searches below share an allowance that grows with the samples they are made for, so that no
 * graph makes the analysis slow. Real maps use a small part of it. Once it is spent they give up.
 */
void graph_allow(struct graph *graph, size_t samples);

/* The link that a player at `place` is on, when it heads for `aim`, which may be NOWHERE. */
size_t graph_link_under(struct graph *graph, struct vector place, struct vector aim);

/* NaN if there is no route. */
double graph_shortest_route(struct graph *graph, size_t from, size_t to);

#endif
