/* Finds where the server fell behind: its clock ran slower against the tape's than usual. */
#ifndef GBTAPE_ANALYZE_MATCH_LAGS_H
#define GBTAPE_ANALYZE_MATCH_LAGS_H

#include "analyze/match/match.h"

void lags_store(const struct match *match);

#endif
