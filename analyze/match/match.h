/* One match, merged from its witnesses. Each step below adds its tables of facts.sql. */
#ifndef GBTAPE_ANALYZE_MATCH_MATCH_H
#define GBTAPE_ANALYZE_MATCH_MATCH_H

#include "analyze/match/clock.h"
#include "analyze/match/stored_graph.h"

struct player {
    int64_t row_id;
    struct person person;
    witness_list own; /* its bot connections, then its observers */
    ARRAY(struct team_change) team_changes;
    ARRAY(size_t) deaths; /* indexes of the match's kills */

    /* From its own witnesses, without what two of them both saw; or else from sightings. */
    ARRAY(struct sample) track;
    ARRAY(struct order) orders;
    ARRAY(struct weapon_change) weapons;
    ARRAY(struct blow) taken;
    ARRAY(struct blow) dealt;
    ARRAY(struct pickup) pickups;
    ARRAY(struct mishap) mishaps;
};

struct kill {
    struct fact_time at;
    int64_t row_id;
    struct player *victim;
    const struct player *killer;
    const struct game_class *type;
    const char *weapon;
};

struct hit {
    struct fact_time at;
    const struct player *victim;
    const struct player *attacker;
    const struct blow *taken; /* its DAM, its HIT or both */
    const struct blow *dealt;
    const struct game_class *type;
    double damage;
};

struct match {
    struct facts *facts;
    int64_t row_id;
    witness_list witnesses;
    const struct level *level; /* the fullest that a witness was told */
    struct stored_graph nav;   /* its graph is NULL if the level has no points */
    struct game_clock clock;
    double scale; /* of distances, for a dialect whose unit is not the Unreal one */
    double cell_size;

    ARRAY(struct player) players;
    struct lookup players_by_id;
    ARRAY(struct kill) kills;
    ARRAY(struct hit) hits;
};

/* The tape that witnesses were read from. */
struct origin {
    const char *path;
    int64_t unix_us; /* at tape time 0, or 0 if that is unknown */
};

/* Stores the facts of each match that the witnesses saw. It uses up much of what they hold. */
void matches_store(struct facts *facts, struct origin tape, const witness_list *witnesses);

/* players.c */
void players_list(struct match *match);
void players_store(const struct match *match);
void players_free(struct match *match);

/* NULL for no id, or a spectator's. */
struct player *match_player(const struct match *match, const char *id);

/* The nearest within that distance, of that team or, with NaN, of any; or NULL. */
const struct player *match_player_near(const struct match *match, struct vector place,
                                       double game_time, double distance, double team);

/* NaN or NOWHERE if it is not known. */
double player_team(const struct player *player, double game_time);
struct vector player_place(const struct player *player, double game_time);

static inline int64_t player_row_id(const struct player *player)
{
    return player ? player->row_id : 0;
}

/* accounts.c: gives each player its facts. */
void accounts_gather(const struct match *match);

/* kills.c, hits.c: the hits need the kills, and add to them. */
void kills_merge(struct match *match);
void hits_store(struct match *match);
void kills_store(const struct match *match);

/* The files named after them. */
void lives_store(const struct match *match, const struct player *player);
void routes_store(const struct match *match, const struct player *player);
void stuck_store(const struct match *match, const struct player *player);
void scores_store(const struct match *match);
void objectives_store(const struct match *match);
void explosions_store(const struct match *match);
void lags_store(const struct match *match);

#endif
