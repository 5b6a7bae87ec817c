/* Merges what several witnesses report of one player into one account without repeats. */
#ifndef GBTAPE_ANALYZE_MATCH_PLAYER_FACTS_H
#define GBTAPE_ANALYZE_MATCH_PLAYER_FACTS_H

#include "analyze/match/match.h"

/* Gives each player its facts. */
void player_facts_merge(const struct match *match);

#endif
