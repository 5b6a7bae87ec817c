/*
 * One match in the world, shared by the bots that play it. Each start of a bot has a *seat*, with
 * any number of connections. The clients that were started elsewhere share one.
 *
 * The seats take turns. In its turn a bot is sent the reads of the last tick, and has its timers
 * run up to the time of the next. When all have had their turn, the world hears their commands and
 * ticks. Only one bot runs at a time, in a fixed order, so the match does not depend on how fast
 * any of them is.
 *
 * The game's clock stands until every seat has a player. The match ends by the game's rules, when a
 * seat is given up, or when the first seat has had no player for a while.
 */
#ifndef GBTAPE_REPLAY_SOURCE_SIMULATED_GAME_H
#define GBTAPE_REPLAY_SOURCE_SIMULATED_GAME_H

#include "replay/source/simulated_connection.h"

struct simulated_game_options {
    struct game_server *server;
    size_t seat_count;
    int64_t start_us;
    bool may_leave;            /* it is no failure if a player closes its connection */
    struct handover *handover; /* if the first seat begins with a replay; the game frees it */
    /* These two may change the server. The first is called only if there is a handover. */
    void (*after_handover)(void *context, struct game_server *server);
    void (*before_tick)(void *context, struct game_server *server, int64_t time_us);
    void *context;
};

struct seat {
    struct simulated_game *game;
    ARRAY(struct simulated_connection *) connections;
    bool is_given_up;
};

struct simulated_game {
    struct simulated_game_options options;
    struct seat *seats;
    size_t turn;
    int64_t tick_us;        /* of the next; NEVER during the replay, and after the end */
    int64_t last_played_us; /* when the first seat last had a player */
    bool was_abandoned;     /* it ended because a bot had gone */
    size_t abandoned_seat;
};

struct simulated_game *simulated_game_new(struct simulated_game_options options);

/* It leaves the server to its owner. */
void simulated_game_free(struct simulated_game *game);

/* For a client that has connected on `connection->route`. NULL if the match is over. */
struct traffic_source *seat_add_connection(struct seat *seat, const struct connection *connection);

/* For a connection of the replay. */
struct traffic_source *seat_continue_connection(struct seat *seat, struct traffic_source *recorded);

bool seat_has_turn(const struct seat *seat);
bool seat_has_joined(const struct seat *seat);
bool seat_is_match_over(const struct seat *seat);

/* The time up to which its turn lasts. With NEVER, it lasts until it has no more steps. */
int64_t seat_turn_end_us(const struct seat *seat);

/* `time_us` is how far the seat has got. */
void seat_end_turn(struct seat *seat, int64_t time_us);

/* Its bot has ended or failed, or has been sent everything. */
void seat_give_up(struct seat *seat, int64_t time_us);

#endif
