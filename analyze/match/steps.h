/* Turns a tape's witnesses into the tables of facts.sql, by running each step on each match. */
#ifndef GBTAPE_ANALYZE_MATCH_STEPS_H
#define GBTAPE_ANALYZE_MATCH_STEPS_H

#include "analyze/match/summary.h"

/* Stores the facts of each match that the witnesses saw. It uses up much of what they hold. */
void matches_store(struct facts *facts, struct origin tape, const witness_list *witnesses);

#endif
