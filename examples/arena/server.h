/* Plays a match over TCP. */
#ifndef GBTAPE_EXAMPLES_ARENA_SERVER_H
#define GBTAPE_EXAMPLES_ARENA_SERVER_H

#include "examples/arena/match.h"
#include "lib/net/endpoint.h"

struct ports {
    struct endpoint bots;
    struct endpoint control;
    bool has_control;
};

/* Returns when the match is over, or at SIGINT or SIGTERM. `tick_us` is for game speed 1. */
bool server_run(struct match *match, const struct ports *ports, int64_t tick_us,
                struct error *error);

#endif
