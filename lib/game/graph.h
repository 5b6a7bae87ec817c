/* A level's navigation points and links, made ready for questions about places and routes. */
#ifndef GBTAPE_GAME_GRAPH_H
#define GBTAPE_GAME_GRAPH_H

#include "lib/game/level.h"

/* How a bot gets along a link. */
enum passage {
    PASSAGE_NONE, /* it would have to fly, swim, climb or use a tool, or the map forbids it */
    PASSAGE_WALK,
    PASSAGE_JUMP, /* or drop */
    PASSAGE_LIFT,
    PASSAGE_JUMP_PAD,
    PASSAGE_TELEPORT,
};

/* What a player steps over, and the highest ledge that a double jump is sure to reach. */
enum { STEP_HEIGHT = 35, HIGHEST_LEDGE = 100 };

struct graph_link {
    size_t from;
    size_t to;
    double length; /* 0 through a teleporter */
    enum passage passage;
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

/* Counts height thrice, to stay on one storey. NO_INDEX only if the level has no points. */
size_t graph_nearest_point(const struct graph *graph, struct vector place);

/*
 * The shortest route over the links that a bot can take. It gives as many of the first points as
 * `route` has room for, beginning with `from`, and returns their number: 0 if there is no route.
 */
size_t graph_find_route(struct graph *graph, size_t from, size_t to, size_t *route, size_t room);

/*
 * The searches below share a budget of steps, which grows with the number of positions asked
 * about, so that no graph makes them slow. Real maps use little of it. Once it is spent they fail.
 */
void graph_add_budget(struct graph *graph, size_t samples);

/* The link that a player at `place` is on, when it heads for `aim`, which may be NOWHERE. */
size_t graph_link_under(struct graph *graph, struct vector place, struct vector aim);

/* The length of the shortest route over any links; NaN if there is none. */
double graph_shortest_route(struct graph *graph, size_t from, size_t to);

#endif
