/* Follows a player over the map graph: what it covered, and how direct its walks were. */
#ifndef GBTAPE_ANALYZE_MATCH_ROUTES_H
#define GBTAPE_ANALYZE_MATCH_ROUTES_H

#include "analyze/match/match.h"

void routes_store(const struct match *match, const struct match_player *player);

#endif
