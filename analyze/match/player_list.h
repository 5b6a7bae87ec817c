/* Decides who the players of a match are: no spectators, and each bot once if it reconnects. */
#ifndef GBTAPE_ANALYZE_MATCH_PLAYER_LIST_H
#define GBTAPE_ANALYZE_MATCH_PLAYER_LIST_H

#include "analyze/match/match.h"

/* Those with a connection come first, in the order of those. */
void player_list_make(struct match *match);

#endif
