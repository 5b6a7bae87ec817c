/*
 * Keeps the live scoreboard of a match as quick after ten hours as after ten minutes.
 *
 * Each refresh analyses a copy of the match's facts. Whatever is over half a minute old is settled
 * by then: no later line can change it. So those kills are summed up, and of the other facts only
 * the few stay that scores and results depend on. All other figures of the match are then wrong.
 */
#ifndef GBTAPE_ANALYZE_MATCH_PAST_H
#define GBTAPE_ANALYZE_MATCH_PAST_H

#include "analyze/match/match.h"

/* Fills `earlier_kills`. */
void past_store(const struct match *match);

/*
 * If the match is made of copies, drops the past from their originals. It must have been analysed.
 * `all` has the facts of every match that is still open on its tape.
 */
void past_forget(const struct match *match, const facts_list *all);

#endif
