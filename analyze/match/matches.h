/* Turns a tape's witnesses into the tables of facts.sql, by running each step on each match. */
#ifndef GBTAPE_ANALYZE_MATCH_MATCHES_H
#define GBTAPE_ANALYZE_MATCH_MATCHES_H

#include "analyze/match/summary.h"

/* Stores each match that no witness from `complete_us` on can join, and frees its witnesses. */
void matches_store(struct fact_tables *tables, struct tape_info tape, facts_list *waiting,
                   int64_t complete_us);

#endif
