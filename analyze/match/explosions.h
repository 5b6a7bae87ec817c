/* Infers when boxes of the Explosive Ammo mutator went off. */
#ifndef GBTAPE_ANALYZE_MATCH_EXPLOSIONS_H
#define GBTAPE_ANALYZE_MATCH_EXPLOSIONS_H

#include "analyze/match/match.h"

void explosions_store(const struct match *match);

#endif
