/* A match's deaths, each counted once. */
#ifndef GBTAPE_ANALYZE_MATCH_KILLS_H
#define GBTAPE_ANALYZE_MATCH_KILLS_H

#include "analyze/match/match.h"

void kills_merge(struct match *match);

/* Call it after hits_store, which adds to the kills. */
void kills_store(const struct match *match);

#endif
