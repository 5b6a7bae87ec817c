/* The one event loop of every replay: listeners, a keyboard, and the sessions that are playing. */
#ifndef GBTAPE_REPLAY_SERVER_FAKE_SERVER_H
#define GBTAPE_REPLAY_SERVER_FAKE_SERVER_H

#include "lib/net/endpoint.h"
#include "replay/server/session.h"

struct listener {
    int fd;
    struct address address;
};

/* Zero it and set the first three. Sessions are added and removed between turns. */
struct fake_server {
    struct console *console; /* may be NULL */
    /* For a client that no session takes. It returns one that has, to be added; or NULL. */
    struct session *(*start_session)(void *context, size_t route, int fd);
    void *context;

    ARRAY(struct listener) listeners; /* by route */
    ARRAY(struct session *) sessions;
    poll_list entries;
};

/* The first route is at the endpoint. The others follow it, as the game's do, where ports are free.
 */
bool fake_server_listen(struct fake_server *server, const struct endpoint *endpoint, size_t routes,
                        struct error *error);

/* Waits for something to do, or for a stop request, and does it. */
void fake_server_turn(struct fake_server *server);

/* It leaves the sessions to their owner. */
void fake_server_free(struct fake_server *server);

#endif
