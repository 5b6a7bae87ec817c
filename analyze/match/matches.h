/* Groups connection_facts into matches, and runs the steps of steps.h on each match. */
#ifndef GBTAPE_ANALYZE_MATCH_MATCHES_H
#define GBTAPE_ANALYZE_MATCH_MATCHES_H

#include "analyze/match/summary.h"

/* Stores each match that no connection from `complete_us` on can join, and frees its facts. */
void matches_store(struct fact_tables *tables, struct tape_info tape, facts_list *waiting,
                   int64_t complete_us);

#endif
