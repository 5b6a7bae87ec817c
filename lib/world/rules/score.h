/* Points for kills, and when they end the match. */
#ifndef GBTAPE_WORLD_RULES_SCORE_H
#define GBTAPE_WORLD_RULES_SCORE_H

#include "lib/world/rules/state.h"

/* `killer` is NULL or the victim for a suicide. */
void score_kill(struct world *world, struct player *killer, struct player *victim);

void score_adrenaline(struct player *player, int amount);

/* Ends the match if the goal or the time limit has been reached. */
void score_check_end(struct world *world);

/* Ends it whatever the score. */
void score_end_match(struct world *world);

/* Of the leading player or team. */
int score_best(const struct world *world);

#endif
