/* Plays a match over TCP. */
#ifndef GBTAPE_EXAMPLES_ARENA_SERVER_H
#define GBTAPE_EXAMPLES_ARENA_SERVER_H

#include "examples/arena/match.h"
#include "lib/net/address.h"

/* Returns when the match is over, or after SIGINT or SIGTERM. A tick lasts `tick_us`. */
bool server_run(struct match *match, const struct endpoint *endpoint, int64_t tick_us,
                struct error *error);

#endif
