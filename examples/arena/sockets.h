/* Plays a match over TCP. */
#ifndef GBTAPE_EXAMPLES_ARENA_SOCKETS_H
#define GBTAPE_EXAMPLES_ARENA_SOCKETS_H

#include "lib/net/endpoint.h"
#include "lib/world/server/server.h"

struct ports {
    struct endpoint bots;
    struct endpoint control;
    bool has_control;
};

/* Returns when the match is over, or at SIGINT or SIGTERM. `speed` is a multiple of real time. */
bool sockets_play(struct game_server *game, const struct ports *ports, double speed,
                  struct error *error);

#endif
