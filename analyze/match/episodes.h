/* Stretches of time in which a player did, or failed to do, one thing. */
#ifndef GBTAPE_ANALYZE_MATCH_EPISODES_H
#define GBTAPE_ANALYZE_MATCH_EPISODES_H

#include "analyze/match/match.h"

/* Zero it and set the first four. */
struct episode_finder {
    const struct match *match;
    const struct match_player *player;
    const char *kind;
    double shortest; /* that is stored, in seconds */
    struct fact_time start;
    double seconds;
};

/* Whether it was so for `seconds` from that time on. Say false to end the last one. */
void episodes_note(struct episode_finder *finder, bool is_so, struct fact_time at, double seconds);

/* Idling, and its longest silence. These need only what every analysis reads. */
void episodes_store_inactivity(const struct match *match, const struct match_player *player);

#endif
