/*
 * The server's side of one connection, as the replay loop sees it. A source hears the bot's
 * commands and is asked for its next read. It never touches a socket or a clock.
 *
 * There are two kinds: a tape (recorded_server.h) and the world (simulated_connection.h). A source
 * can also stand in front of another one, to follow or change what that sends.
 */
#ifndef GBTAPE_REPLAY_SOURCE_TRAFFIC_SOURCE_H
#define GBTAPE_REPLAY_SOURCE_TRAFFIC_SOURCE_H

#include "lib/tape/connection.h"
#include "lib/tape/record.h"
#include "replay/source/awaited_commands.h"

/* What the server does next: it sends a read, closes or resets. */
struct server_step {
    int64_t time_us; /* tape time; NEVER while the server has nothing to send */
    uint32_t tie;    /* orders the steps of one microsecond */
    enum record_kind kind;
    enum {
        STEP_RECORDED,
        STEP_MADE_UP,   /* the close of a recording that has no end of its own */
        STEP_SIMULATED, /* so it keeps its time, however late the steps before it were */
    } origin;
};

/* It is the first member of each kind's own structure. */
struct traffic_source {
    const struct traffic_calls *calls;
    struct connection connection;
};

struct traffic_calls {
    /* Takes what the bot has sent, cut anywhere. */
    void (*hear)(struct traffic_source *source, struct span bytes);
    /* Once this has given a time, the step stays the same until it has been taken. */
    struct server_step (*next_step)(const struct traffic_source *source);
    /* What the bot must have said before that step; NULL if the server waits for nothing. */
    struct awaited_commands *(*awaited)(struct traffic_source *source);
    /* The bytes of that step, which may be none. They last until end_read. */
    struct span (*begin_read)(struct traffic_source *source);
    /* All of them have been sent. */
    void (*end_read)(struct traffic_source *source);
    /* The bot has closed the connection before the server did. Returns whether it may. */
    bool (*leave)(struct traffic_source *source);
    /* This is the last call. */
    void (*release)(struct traffic_source *source);
};

#endif
