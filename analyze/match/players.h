/* Who played, for which team and where. */
#ifndef GBTAPE_ANALYZE_MATCH_PLAYERS_H
#define GBTAPE_ANALYZE_MATCH_PLAYERS_H

#include "analyze/match/match.h"

void players_store(const struct match *match);
void players_free(struct match *match);

/* NULL for no id, or a spectator's. */
struct match_player *match_find_player(const struct match *match, const char *id);

/* The nearest within that distance, of that team or, with NaN, of any; or NULL. */
const struct match_player *match_find_player_near(const struct match *match, struct vector place,
                                                  double game_time, double distance, double team);

/* NaN or NOWHERE if it is not known. */
double player_team(const struct match_player *player, double game_time);
struct vector player_place(const struct match_player *player, double game_time);

/* The number of its bot connections or, if it has none, of its observers. These come first. */
size_t player_main_connection_count(const struct match_player *player);

static inline int64_t player_row_id(const struct match_player *player)
{
    return player ? player->row_id : 0;
}

#endif
