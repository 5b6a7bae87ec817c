/* What is told of each connection, whether or not it saw a match. */
#ifndef GBTAPE_ANALYZE_MATCH_CONNECTIONS_H
#define GBTAPE_ANALYZE_MATCH_CONNECTIONS_H

#include "analyze/match/summary.h"
#include "lib/tape/read/tape.h"

/* Call it after the matches are stored. */
void connections_store(struct fact_tables *tables, struct tape_info tape,
                       const facts_list *connections);

/* The runs that the connections belong to. */
void connections_store_runs(struct fact_tables *tables, struct tape_info info, struct tape *tape);

#endif
