/* Stretches of time in which a player did, or failed to do, one thing. */
#ifndef GBTAPE_ANALYZE_MATCH_EPISODES_H
#define GBTAPE_ANALYZE_MATCH_EPISODES_H

#include "analyze/match/match.h"

/* The caller sets `match`, `player`, `kind` and, if short episodes do not count, `shortest`. */
struct episode_finder {
    const struct match *match;
    const struct match_player *player;
    const char *kind;
    double shortest; /* in seconds */
    struct fact_time start;
    double seconds;
};

/*
 * Notes whether the condition held for `seconds` from that time on. An episode is stored when it
 * stops holding, so the last call must pass false.
 */
void episodes_note(struct episode_finder *finder, bool holds, struct fact_time at, double seconds);

/* Stores when a player stood idle, the longest time for which it sent nothing, and a freeze. */
void episodes_store_inactivity(const struct match *match, const struct match_player *player);

#endif
