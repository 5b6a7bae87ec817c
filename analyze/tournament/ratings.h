#ifndef GBTAPE_ANALYZE_TOURNAMENT_RATINGS_H
#define GBTAPE_ANALYZE_TOURNAMENT_RATINGS_H

#include "analyze/figures/fact_tables.h"

/* Fills the table `ratings` from `results`. */
bool ratings_store(struct fact_tables *tables, struct error *error);

#endif
