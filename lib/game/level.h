/* What a handshake said about the map and the rules. Ids and classes come from names.h. */
#ifndef GBTAPE_GAME_LEVEL_H
#define GBTAPE_GAME_LEVEL_H

#include "lib/game/geometry.h"
#include "lib/game/names.h"

enum { NO_TEAM = 255, TEAM_COUNT = 2 };

struct nav_point {
    const char *id;
    struct vector place;
    bool is_teleporter;
    bool is_lift;
    bool is_lift_exit;
    bool is_jump_pad;
    bool is_start;
    int team;          /* that starts there in a flag game */
    const char *mover; /* the id of its lift or door, or NULL */
    size_t item;       /* that lies there, or NO_INDEX */
    size_t first_link; /* its links follow each other */
    size_t link_count;
};

struct link_end {
    const char *id;
    int flags; /* the engine's */
    bool needs_jump;
    bool needs_double_jump;
    bool needs_tool; /* a translocator, or a higher jump than legs can make */
};

enum {
    LINK_WALK = 1,
    LINK_FLY = 2,
    LINK_SWIM = 4,
    LINK_JUMP = 8,
    LINK_DOOR = 16,
    LINK_SPECIAL = 32,
    LINK_LADDER = 64,
    LINK_FORBIDDEN = 128,
    LINK_PLAYERS_ONLY = 512,
};

/* A lift or a door. */
struct mover {
    const char *id;
    struct vector place;
    struct vector rest_place;
    double travel_seconds;
    double open_seconds;
};

struct item {
    const char *id;
    const struct game_class *type;
    struct vector place;
};

struct level {
    const char *map;
    const char *game_type;
    ARRAY(const char *) mutators;
    ARRAY(struct nav_point) points;
    ARRAY(struct link_end) link_ends;
    ARRAY(struct item) items;
    ARRAY(struct mover) movers;
    ARRAY(size_t) explosives; /* indexes of items */
    struct lookup points_by_id;
    struct lookup items_by_id;
    struct lookup categories;       /* by class, as the server gave them */
    struct lookup ammo_per_shot[2]; /* by weapon, for each way to fire */
    bool has_domination;
    double goal;         /* the score that ends the game; 0 for none, or if it was not told */
    double seconds_left; /* of a team game, at the tape time `told_us`; 0 likewise */
    int64_t told_us;
    double minutes; /* that a deathmatch lasts; 0 likewise */
    bool has_weapon_stay;
    bool has_bases;
    struct vector bases[TEAM_COUNT]; /* of the flags */
    size_t users;                    /* for those who share it to count themselves */
};

struct level *level_new(void);

/* Returns its index; NO_INDEX if the level has a point of that id already. */
size_t level_add_point(struct level *level, const char *id, struct vector place,
                       bool is_teleporter);

/* From the point that was added last. Beyond what any real map has, it is left out. */
void level_add_link(struct level *level, struct link_end end);

/* These take an id from names.h, and give NO_INDEX and NULL if there is none. */
size_t level_find_point(const struct level *level, const char *id);
const struct mover *level_find_mover(const struct level *level, const char *id);

/* The server's word if it gave one, or else what the name suggests. `type` may be NULL. */
enum category level_category(const struct level *level, const struct game_class *type);

void level_free(struct level *level);

#endif
