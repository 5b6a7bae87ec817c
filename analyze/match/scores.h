/* The server's own scores, which every connection is sent. */
#ifndef GBTAPE_ANALYZE_MATCH_SCORES_H
#define GBTAPE_ANALYZE_MATCH_SCORES_H

#include "analyze/match/match.h"

void scores_store(const struct match *match);

#endif
