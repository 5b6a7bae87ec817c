/* The wire gives only the states of flags, balls and domination points. Changes are events. */
#ifndef GBTAPE_ANALYZE_MATCH_OBJECTIVES_H
#define GBTAPE_ANALYZE_MATCH_OBJECTIVES_H

#include "analyze/match/match.h"

void objectives_store(const struct match *match);

#endif
