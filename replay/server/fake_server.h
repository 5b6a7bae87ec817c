/*
 * The one event loop of every replay and rematch. From the outside in:
 *
 *   fake_server  listens on a port for each route, polls, and hands each new client to a session.
 *   session      plays a group of connections that belong together, to one start of a bot.
 *   replayer     plays one of those connections, one read at a time.
 *   source       says what the server sends on it: a tape, or the world (traffic_source.h).
 *
 * Nothing inside the loop ever blocks: a part that cannot go on returns the real time at which to
 * ask it again, and the loop polls until the earliest of those times. One turn has three stages:
 *
 *   1. Each session asks its supervisor whether the bot has finished with its last event.
 *   2. The loop polls, and the sessions read the commands that have come. This follows stage 1, so
 *      every command of a bot that was found ready is heard before the bot's next event.
 *   3. Each session that is ready takes one step. It picks the replayer whose next record is the
 *      earliest on the tape. If the bot has a timer before that record, the step is to fire the
 *      timer. Otherwise the replayer sends its read, or closes the connection.
 *
 * In the world, a session whose replayers have nothing to send before the next tick runs the bot's
 * timers up to that tick, and then lets the next session have its turn (simulated_game.h).
 *
 * A replayer may have to wait first, as for the bot's INIT (replayer_waits.h). Speed only adds
 * real pauses between steps (pace.h), so it cannot change what a bot under virtual time does.
 */
#ifndef GBTAPE_REPLAY_SERVER_FAKE_SERVER_H
#define GBTAPE_REPLAY_SERVER_FAKE_SERVER_H

#include "lib/net/endpoint.h"
#include "replay/server/session.h"

struct listener {
    int fd;
    struct address address;
    size_t route;
    struct session *session; /* that gets its clients; NULL for whichever takes them */
};

/* Sessions are added and removed between turns. */
struct fake_server {
    struct console *console; /* may be NULL */
    /* For a client that no session takes. It returns one that has, to be added; or NULL. It
     * may be NULL itself. */
    struct session *(*start_session)(void *context, size_t route, int fd);
    void *context;

    ARRAY(struct listener) listeners;
    ARRAY(struct session *) sessions;
    poll_list entries;
};

/*
 * Adds a listener for each route. The first is at the endpoint. The others follow it, as the game's
 * do, where ports are free.
 */
bool fake_server_listen(struct fake_server *server, const struct endpoint *endpoint, size_t routes,
                        struct error *error);

/* Waits for something to do, or for a stop request, and does it. */
void fake_server_turn(struct fake_server *server);

/* The session gets no more turns and no more clients. */
void fake_server_remove(struct fake_server *server, const struct session *session);

/* It leaves the sessions to their owner. */
void fake_server_free(struct fake_server *server);

#endif
