/* Pairs each victim's DAM with its attacker's HIT, so that a hit is counted once. */
#ifndef GBTAPE_ANALYZE_MATCH_HITS_H
#define GBTAPE_ANALYZE_MATCH_HITS_H

#include "analyze/match/match.h"

/* Needs the merged kills, and adds to them. */
void hits_store(struct match *match);

#endif
