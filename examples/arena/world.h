/* The state of a match, which the files with the rules share. Time is counted in ticks. */
#ifndef GBTAPE_EXAMPLES_ARENA_WORLD_H
#define GBTAPE_EXAMPLES_ARENA_WORLD_H

#include "examples/arena/catalog.h"
#include "examples/arena/client.h"
#include "examples/arena/graph.h"
#include "examples/bot/brain.h"
#include "lib/util/array.h"
#include "lib/util/rng.h"

enum { TICKS_PER_SECOND = 20, MOST_PLAYERS = 64, MOST_CONTROLS = 8, FULL_TURN = 65536 };

struct rules {
    int64_t seed;
    int64_t seconds;
    int64_t frag_limit; /* 0 for none */
    bool has_overtime;
    int64_t wait_for;
    int64_t natives;
    const char *password; /* NULL for an open server */
    bool has_explosive_ammo;
    enum weakness weakness; /* of the first simulated bot */
};

/* Something to look or shoot at: a player, wherever it goes, or else a place. */
struct aim {
    bool is_set;
    const struct player *player;
    struct vector place;
};

/* What a player has from a spawn to its death. */
struct body {
    struct vector location;
    struct vector velocity;
    int yaw;
    struct vector facing;
    struct vector waypoints[2];
    size_t waypoint_count;
    struct aim focus;
    int64_t next_wall_notice;

    int health;
    int armour;
    int adrenaline;
    bool has_weapon[WEAPON_COUNT];
    int ammo[WEAPON_COUNT];
    enum weapon_kind weapon;
    bool is_shooting;
    struct aim target;
    int64_t next_shot;
    int64_t spawn_tick;
    struct player *last_hit_by;
};

struct player {
    struct client client;
    bool is_native;
    bool is_invulnerable;
    char id[ID_SIZE];
    char name[ID_SIZE];
    int score;
    int deaths;
    int batches;
    int64_t next_spawn;
    struct body body;
};

/* A connection to the control port. */
struct control {
    struct client client;
    bool wants_batches;
    bool hides_bots;
    bool hides_natives;
    int64_t next_report_tick;
};

struct pickup {
    char id[ID_SIZE];
    const struct item_type *item_type;
    const char *class;
    const struct node *node;
    int64_t respawn_tick;
    struct player *triggered_by; /* until it has exploded */
};

struct projectile {
    int number;
    const struct weapon *weapon;
    struct player *owner;
    struct vector location;
    struct vector direction;
};

struct world {
    struct rules rules;
    struct rng rng;
    int64_t tick;
    double game_speed; /* as a control connection has set it; 1 at first */
    bool has_ended;    /* by a kill */
    int players_named;
    int projectiles_fired;
    struct graph graph;
    struct pickup pickups[MOST_NODES]; /* by node; `item_type` is NULL where there is none */
    ARRAY(struct projectile) projectiles;
    struct player players[MOST_PLAYERS];
    size_t player_count; /* every place from here on is vacant */
    struct control controls[MOST_CONTROLS];
};

static inline double world_time(const struct world *world)
{
    return (double)world->tick / TICKS_PER_SECOND;
}

static inline bool player_is_alive(const struct player *player)
{
    return player->client.stage == STAGE_ACTIVE && player->body.health > 0;
}

static inline bool world_is_in_overtime(const struct world *world)
{
    return world->rules.has_overtime && world->tick > world->rules.seconds * TICKS_PER_SECOND;
}

/* The one player with the highest score; NULL if several share it. */
static inline const struct player *world_leader(const struct world *world)
{
    const struct player *leader = NULL;
    bool is_shared = false;

    for (const struct player *each = world->players; each < world->players + world->player_count;
         each++) {
        if (each->client.stage != STAGE_ACTIVE || (leader != NULL && each->score < leader->score))
            continue;
        is_shared = leader != NULL && each->score == leader->score;
        leader = each;
    }
    return is_shared ? NULL : leader;
}

static inline bool pickup_is_there(const struct world *world, const struct pickup *pickup)
{
    return pickup->item_type != NULL && world->tick >= pickup->respawn_tick;
}

static inline struct vector aim_place(const struct aim *aim)
{
    return aim->player ? aim->player->body.location : aim->place;
}

#endif
