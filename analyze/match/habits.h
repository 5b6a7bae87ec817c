/* What a player's state in each batch shows: its shots, its fights, and how it kept itself armed.
 */
#ifndef GBTAPE_ANALYZE_MATCH_HABITS_H
#define GBTAPE_ANALYZE_MATCH_HABITS_H

#include "analyze/match/match.h"

/* Stores nothing unless the states were read. */
void habits_store(const struct match *match, const struct match_player *player);

#endif
