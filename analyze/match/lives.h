/* Walks a player's track: its lives, where it spent them and with which weapon. */
#ifndef GBTAPE_ANALYZE_MATCH_LIVES_H
#define GBTAPE_ANALYZE_MATCH_LIVES_H

#include "analyze/match/match.h"

void lives_store(const struct match *match, const struct match_player *player);

#endif
