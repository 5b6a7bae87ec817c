/* A row for each batch, sighting and command of a player, for notebooks. */
#ifndef GBTAPE_ANALYZE_MATCH_BATCHES_H
#define GBTAPE_ANALYZE_MATCH_BATCHES_H

#include "analyze/match/match.h"

void batches_store(const struct match *match, const struct match_player *player);

#endif
