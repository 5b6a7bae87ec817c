/* Picks the batches, sightings and commands that the page has room for; see eye.sql. */
#ifndef GBTAPE_ANALYZE_REPORT_EYE_H
#define GBTAPE_ANALYZE_REPORT_EYE_H

#include "analyze/analysis.h"

/* Stretches of 4 s of game time, each of one player. */
struct slices {
    struct lookup keys;
};

bool slices_have(const struct slices *slices, int64_t player_id, double game_time);

/* Fills those tables, and `fine` with the slices in which no track may be thinned. */
bool eye_store(const struct analysis *analysis, struct slices *fine, struct error *error);

/* All that it reads. */
void eye_add_needs(struct needs *needs);

#endif
