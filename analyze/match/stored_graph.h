/* A map graph and its rows in `nav_points` and `nav_links`. */
#ifndef GBTAPE_ANALYZE_MATCH_STORED_GRAPH_H
#define GBTAPE_ANALYZE_MATCH_STORED_GRAPH_H

#include "analyze/figures/fact_tables.h"
#include "analyze/match/floors.h"
#include "lib/game/graph.h"

/* The row of a point or link is the first one's plus its index. */
struct stored_graph {
    struct graph *graph;
    int64_t row_id;
    int64_t first_point_id;
    int64_t first_link_id;
};

/* A tape's graphs, one for each level that a match has used. The caller sets `floors`. */
struct stored_graphs {
    struct floors *floors; /* may be NULL */
    ARRAY(struct stored_graph) graphs;
    struct lookup by_level;
};

/* Makes and stores the level's graph on first use. All zero for a level with no points. */
struct stored_graph stored_graphs_get(struct stored_graphs *all, struct fact_tables *tables,
                                      const struct level *level);
void stored_graphs_free(struct stored_graphs *all);

#endif
