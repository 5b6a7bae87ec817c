/*
 * The state of a match, which all the rules share. Times are in game seconds, and a time that is
 * named `..._at` is a moment on the world's clock.
 */
#ifndef GBTAPE_WORLD_RULES_STATE_H
#define GBTAPE_WORLD_RULES_STATE_H

#include "lib/util/rng.h"
#include "lib/world/map/map.h"

enum { TICKS_PER_SECOND = 20, MOST_PLAYERS = 64, NAME_SIZE = 256, LONGEST_PLAN = 32 };

#define TICK_SECONDS (1.0 / TICKS_PER_SECOND)

enum game_type { GAME_DEATHMATCH, GAME_TEAM_DEATHMATCH, GAME_CAPTURE_THE_FLAG };

struct game_rules {
    enum game_type type;
    int goal;          /* the score of a player or a team that ends the match; 0 for none */
    double seconds;    /* that the match lasts; 0 for no limit */
    bool has_overtime; /* it goes on beyond that while the lead is shared, as in the game */
    bool has_weapon_stay;
};

/* Something to face or shoot at. A player or a projectile is followed as it moves. */
struct target {
    bool is_set;
    struct vector place;
    const struct player *player;
    int64_t projectile; /* its serial number, or 0 */
};

enum trigger { TRIGGER_PRIMARY, TRIGGER_SECONDARY, TRIGGER_OFF };

/* What a player has been told to do. Orders last until they are replaced, or the player dies. */
struct orders {
    struct vector legs[2]; /* the places to run to */
    size_t leg_count;
    bool runs_on; /* along `heading`, for ever */
    struct vector heading;
    struct target focus; /* if it is not set, the player looks where it is going */
    struct target aim;
    enum trigger trigger;
    bool is_walking;
    bool is_crouched;
    /* The second part of a double jump or dodge. */
    double boost_at;
    struct vector boost;
};

struct inventory {
    bool has[WEAPON_COUNT];
    int ammo[WEAPON_COUNT][FIRE_MODE_COUNT];
    enum weapon_kind in_hand;
    enum weapon_kind wanted; /* differs while the one in hand is being put away */
    double swap_at;
    double ready_at;
    double charging_since; /* negative unless a mode is charging */
    double added_spread;
};

/* What a player has from a spawn to its death. */
struct body {
    struct vector place;
    struct vector velocity;
    double yaw, pitch;
    struct vector facing;        /* the same, as a direction */
    const struct patch *ground;  /* NULL in the air */
    const struct portal *portal; /* that it has gone through and still touches */
    double wall_hit_at;
    double dodge_at;

    int health;
    double armour;       /* all of it */
    double small_armour; /* the part that came from small shields */
    double double_damage_until;
    struct player *last_hit_by;
    double hurt_at;
    struct inventory inventory;
};

/* What lasts beyond a death. A bot sets these with INIT and CONF. */
struct abilities {
    double skill;
    double accuracy;
    bool leads_target;
    double speed_factor;
    double turn_rate;
    bool is_invulnerable;
    bool spawns_manually;
    bool picks_up_manually;
};

/* What a built-in player is in the middle of. */
struct plan {
    struct vector goal;
    size_t route[LONGEST_PLAN]; /* points */
    size_t route_size;
    size_t next; /* in the route */
    double renew_at;
    double give_up_at; /* unless it has reached the next point by then */
    double sidestep_until;
    const struct player *enemy;
};

enum player_kind { PLAYER_VACANT, PLAYER_BOT, PLAYER_BUILT_IN, PLAYER_SPECTATOR };

struct player {
    enum player_kind kind;
    char id[NAME_SIZE];
    char name[NAME_SIZE];
    int team;
    int score;
    int deaths;
    int adrenaline;
    double spawn_at;
    struct abilities abilities;
    struct body body;
    struct orders orders;
    struct plan plan;
};

/* An item that lies on the map, or will again. */
struct placed_item {
    const char *id; /* NULL for a dropped weapon, which has a serial number instead */
    int64_t serial;
    const char *class_name;
    enum category category;
    enum weapon_kind weapon;     /* that it is, or is ammo for */
    const struct supply *supply; /* or NULL */
    const struct explosive *explosive;
    int amounts[FIRE_MODE_COUNT];
    struct vector place;
    bool is_dropped;
    double back_at;
    double gone_at;               /* if it was dropped */
    const struct player *thrower; /* who cannot take it back at once */
    bool is_hit;                  /* explosive ammo that is about to go off */
    struct player *hit_by;
};

struct projectile {
    int64_t serial;
    const struct shot_type *type; /* NULL once it is gone */
    struct player *owner;         /* or NULL */
    struct vector place;
    struct vector velocity;
    int damage;
    double blast_radius;
    int bounces_left;
    double ends_at;
};

enum flag_state { FLAG_HOME, FLAG_HELD, FLAG_DROPPED };

struct flag {
    enum flag_state state;
    struct vector place;
    struct player *holder;
    struct player *first_holder;
    uint64_t holders; /* a bit for each player who has carried it since it left home */
    double returns_at;
};

enum event_type {
    EVENT_JOINED,
    EVENT_LEFT,
    EVENT_SPAWNED,
    EVENT_GOT_WEAPON,
    EVENT_PICKED_UP,
    EVENT_DREW_WEAPON,
    EVENT_HURT,
    EVENT_DIED,
    EVENT_HIT_WALL,
    EVENT_MET_LEDGE,
    EVENT_LANDED,
    EVENT_MATCH_ENDED,
};

struct event {
    enum event_type type;
    const struct player *player; /* to whom it happened */
    struct vector place;         /* where that player was */
    const struct player *attacker;
    bool is_attacker_alive;
    const struct damage_type *damage_type;
    int damage;
    bool is_fatal;
    enum weapon_kind weapon;
    struct placed_item item;
    struct vector normal; /* of the wall or the floor */
};

struct world {
    const struct map *map;
    struct game_rules rules;
    struct rng rng;
    int64_t tick;
    double start_time; /* at tick 0 */
    double time;
    double ends_at; /* infinite if there is no limit */
    bool has_ended;
    int64_t last_serial;

    struct player players[MOST_PLAYERS];
    size_t player_count; /* every place from here on is vacant */
    int team_scores[TEAM_COUNT];
    struct flag flags[TEAM_COUNT];
    ARRAY(struct placed_item) items; /* those of the level in its order, then dropped ones */
    ARRAY(struct projectile) projectiles;
    double *lift_rises;
    double *lift_start_times;

    ARRAY(struct event) events; /* since the caller last emptied it */
};

#define FOR_EACH_PLAYER(each, world)                                                               \
    for (__typeof__ (&(world)->players[0])(each) = (world)->players;                               \
         (each) < (world)->players + (world)->player_count; (each)++)                              \
        if ((each)->kind != PLAYER_VACANT)

/* Allows for the rounding in sums of ticks. */
static inline bool world_has_reached(const struct world *world, double time)
{
    return world->time + 1e-6 >= time;
}

static inline void world_add_event(struct world *world, struct event event)
{
    if (event.player != NULL)
        event.place = event.player->body.place;
    ARRAY_PUSH(&world->events, event);
}

static inline bool player_is_alive(const struct player *player)
{
    return player->kind != PLAYER_VACANT && player->body.health > 0;
}

static inline bool players_are_enemies(const struct player *a, const struct player *b)
{
    return a != b && (a->team == NO_TEAM || a->team != b->team);
}

static inline struct vector player_eye(const struct player *player)
{
    return vector_raise(player->body.place, EYE_HEIGHT);
}

static inline bool item_is_there(const struct world *world, const struct placed_item *item)
{
    return world_has_reached(world, item->back_at);
}

static inline struct target target_at(struct vector place)
{
    return (struct target){true, .place = place};
}

static inline struct target target_on(const struct player *player)
{
    return (struct target){true, player->body.place, .player = player};
}

#endif
