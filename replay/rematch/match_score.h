/* How the first bot of a match stands, by the figure that wins the game. */
#ifndef GBTAPE_REPLAY_REMATCH_MATCH_SCORE_H
#define GBTAPE_REPLAY_REMATCH_MATCH_SCORE_H

#include "replay/source/simulated_game.h"

/* Of a bot with several players, each is the mean. */
struct match_score {
    double lead; /* over the other team or, without teams, over the average opponent */
    double deaths;
};

struct match_score match_score_now(const struct simulated_game *game);

/* What `lead` counts in that game, as a heading. */
const char *match_score_name(enum game_type type);

#endif
