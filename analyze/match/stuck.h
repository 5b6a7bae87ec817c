/* Finds where a bot was told to move but did not. */
#ifndef GBTAPE_ANALYZE_MATCH_STUCK_H
#define GBTAPE_ANALYZE_MATCH_STUCK_H

#include "analyze/match/match.h"

void stuck_store(const struct match *match, const struct match_player *player);

#endif
