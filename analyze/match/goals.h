/* The final score of a game of flags, ball or domination, which bots are never sent. */
#ifndef GBTAPE_ANALYZE_MATCH_GOALS_H
#define GBTAPE_ANALYZE_MATCH_GOALS_H

#include "analyze/match/match.h"

struct goal {
    struct fact_time at;
    int team;
    double points;
};

/* What the objectives showed. Zeroed, it is nothing. */
struct goals {
    ARRAY(struct goal) seen;
    double within_reach[TEAM_COUNT]; /* the points that each could have made unseen at the end */
};

/* Returns the team whose goal must have ended the game unseen, or -1. */
int goals_store_result(const struct match *match, const struct goals *goals);

#endif
