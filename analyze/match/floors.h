/* The floor of each level as lib/world derives it, for the report to draw. */
#ifndef GBTAPE_ANALYZE_MATCH_FLOORS_H
#define GBTAPE_ANALYZE_MATCH_FLOORS_H

#include "analyze/figures/fact_tables.h"
#include "lib/game/level.h"

/*
 * Adds the graph to `graph_floors`. Levels with the same points share their rows of
 * `floor_patches`, and a level that the world cannot build has none.
 */
void floors_store(struct fact_tables *tables, const struct level *level, int64_t graph_id);

#endif
