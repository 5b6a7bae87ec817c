/*
 * One connection of the world as a source of traffic. As on the real server, commands wait for the
 * next tick, and what that tick has to tell makes one read. simulated_game.h decides when that is.
 */
#ifndef GBTAPE_REPLAY_SOURCE_SIMULATED_CONNECTION_H
#define GBTAPE_REPLAY_SOURCE_SIMULATED_CONNECTION_H

#include "replay/source/handover.h"
#include "replay/source/traffic_source.h"

/* What is known of a connection's player. It outlasts the player. */
struct standing {
    char name[NAME_SIZE]; /* that it joined with */
    int team;
    int score;
    int deaths;
};

struct simulated_connection {
    struct traffic_source source;
    struct traffic_source *recorded; /* what it plays until the world takes over; or NULL */
    struct handover *handover;       /* NULL unless that is to come for this connection */
    struct game_connection *in_game; /* NULL before its first tick, and after its last */
    bool is_new;
    bool has_left;
    bool may_leave;
    struct buffer commands;
    struct server_step next;
    bool has_joined;
    struct standing standing;
};

/* For a client that has just connected. The world greets it at the next tick. */
struct simulated_connection *simulated_connection_new(const struct connection *connection,
                                                      bool may_leave);

/* It plays `recorded` first, and takes that over. */
struct simulated_connection *simulated_connection_continue(struct traffic_source *recorded,
                                                           struct handover *handover,
                                                           bool may_leave);

/* Call it when all of the recording has been played, just before handover_finish. */
void simulated_connection_take_over(struct simulated_connection *connection);

/* Before a tick: the world greets it, hears its commands, or learns that it has left. */
void simulated_connection_tell_world(struct simulated_connection *connection,
                                     struct game_server *server);

/* After a tick: plans its next step for that time and tie, if the world has anything for it. */
void simulated_connection_plan_step(struct simulated_connection *connection, int64_t time_us,
                                    uint32_t tie);

bool simulated_connection_is_playing(const struct simulated_connection *connection);

/* The source's `release` leaves this to the game. */
void simulated_connection_free(struct simulated_connection *connection);

#endif
