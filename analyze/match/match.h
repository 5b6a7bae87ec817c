/* One match, merged from what its connections saw. The steps in steps.h fill it in. */
#ifndef GBTAPE_ANALYZE_MATCH_MATCH_H
#define GBTAPE_ANALYZE_MATCH_MATCH_H

#include "analyze/match/clock.h"
#include "analyze/match/stored_graph.h"

/* In units a second. A player that is slower stands still. */
#define SLOWEST_MOVEMENT 25.0

struct match_player {
    int64_t row_id;
    struct person person;
    size_t reconnections;
    const char *leaving;    /* a LEAVING_ value of endings.h; NULL if the tape cannot tell */
    facts_list connections; /* its bot connections, then its observers */
    ARRAY(struct team_change) team_changes;
    ARRAY(size_t) deaths; /* indexes of the match's kills */

    /* From its own connections. Without one it has only a track, from where others saw it. */
    ARRAY(struct sample) track;
    ARRAY(struct move_command) moves;
    ARRAY(struct weapon_change) weapons;
    ARRAY(struct damage_report) taken;
    ARRAY(struct damage_report) dealt;
    ARRAY(struct pickup_report) pickups;
    ARRAY(struct wall_or_fall) walls_and_falls;
};

struct kill {
    struct fact_time at;
    int64_t row_id;
    struct match_player *victim;
    const struct match_player *killer;
    const struct game_class *type;
    const char *weapon;
    const char *kind; /* set by kills_store */
};

struct hit {
    struct fact_time at;
    const struct match_player *victim;
    const struct match_player *attacker;
    const struct damage_report *taken; /* its DAM, its HIT or both */
    const struct damage_report *dealt;
    const struct game_class *type;
    double damage;
    struct kill *death; /* the victim's next, or NULL */
};

struct match {
    struct fact_tables *tables;
    int64_t row_id;
    facts_list connections;
    const struct level *level; /* the most complete that any connection was sent */
    struct stored_graph nav;   /* its graph is NULL if the level has no points */
    struct game_clock clock;
    enum ending ending;
    int64_t finish_us; /* when the server ended it, or NEVER */
    int64_t end_us;
    bool is_ut2004;
    double scale; /* of distances, for a dialect whose unit is not the Unreal one */
    double cell_size;

    ARRAY(struct match_player) players;
    struct lookup players_by_id;
    ARRAY(struct kill) kills;
    ARRAY(struct hit) hits;
};

#endif
