/* Several witnesses can tell of one player. This makes the one account of each that counts. */
#ifndef GBTAPE_ANALYZE_MATCH_ACCOUNTS_H
#define GBTAPE_ANALYZE_MATCH_ACCOUNTS_H

#include "analyze/match/match.h"

/* Gives each player its facts. */
void accounts_gather(const struct match *match);

#endif
