/* The state of a server and of its connections. Callers go through server.h. */
#ifndef GBTAPE_WORLD_SERVER_TYPES_H
#define GBTAPE_WORLD_SERVER_TYPES_H

#include "lib/protocol/line_writer.h"
#include "lib/world/server/scenario.h"

struct game_settings {
    struct game_rules rules;
    uint64_t seed;
    double time_rate;     /* game seconds in a second on the wall */
    size_t wait_for;      /* the clock stands until this many bots have joined */
    const char *password; /* NULL for an open server */
};

enum connection_kind { CONNECTION_BOT, CONNECTION_CONTROL };

enum connection_stage {
    STAGE_LOCKED, /* it has yet to give the password */
    STAGE_GREETED,
    STAGE_RUNNING, /* it is sent news of the match */
    STAGE_CLOSED,
};

/* A ray that is traced for every batch. */
struct auto_ray {
    char id[NAME_SIZE];
    double yaw, pitch; /* from where the bot faces */
    double length;
    bool is_fast;
    bool hits_actors;
    bool follows_floor;
};

/* What CONF sets, beside the player's abilities. */
struct bot_settings {
    double batch_seconds;
    struct rotation turn_rates;
    bool traces_rays;
    bool has_no_batches;
    bool has_no_points;
    /* These only draw in the game. */
    bool shows_debug;
    bool shows_focus;
    bool draws_rays;
};

struct game_connection {
    enum connection_kind kind;
    enum connection_stage stage;
    struct buffer partial_command;
    struct buffer output;
    struct buffer taken_output;
    bool has_had_fin;
    double report_at; /* in `seconds_run` */

    /* Of a bot. */
    struct player *player; /* NULL before INIT */
    struct bot_settings settings;
    ARRAY(struct auto_ray) rays;
    const char *weapon_ids[WEAPON_COUNT];
    int updates_to_batch;
    int batches_without_scores;

    /* Of a control connection. */
    bool wants_batches;
    bool hides_bots;
    bool hides_built_in;
};

struct not_modelled {
    char name[64];
    int64_t count;
};

struct game_server {
    struct scenario *scenario;
    struct game_settings settings;
    struct world *world;
    ARRAY(struct game_connection *) connections;
    const char *weapon_ids[WEAPON_COUNT];
    const char *flag_ids[TEAM_COUNT];
    int players_named;
    double game_speed;
    bool is_paused;
    bool are_bots_paused;
    bool is_over;
    double seconds_run;    /* also under a pause; it says when reports are due */
    double seconds_frozen; /* in which the game's clock ran on while the bots were paused */
    ARRAY(struct not_modelled) not_modelled;
    ARRAY(bool) items_seen; /* scratch for a batch */
};

#define FOR_EACH_CONNECTION(each, server)                                                          \
    for (struct game_connection **each##_at = (server)->connections.items, *(each);                \
         each##_at != NULL &&                                                                      \
         each##_at < (server)->connections.items + (server)->connections.count &&                  \
         ((each) = *each##_at);                                                                    \
         each##_at++)

/* The time that lines carry. */
static inline double server_time(const struct game_server *server)
{
    return server->world->time + server->seconds_frozen;
}

static inline const char *server_map_name(const struct game_server *server)
{
    return server->scenario->level->map;
}

#endif
