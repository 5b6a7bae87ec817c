/* Plays a match with no sockets and no waiting, and writes its traffic as a transcript. */
#ifndef GBTAPE_EXAMPLES_ARENA_SIMULATION_H
#define GBTAPE_EXAMPLES_ARENA_SIMULATION_H

#include "examples/arena/match.h"
#include "lib/util/error.h"

/* The path "-" is standard output. The rows' times are those of ticks that last `tick_us`. */
bool simulation_run(struct match *match, size_t bots, const char *path, int64_t tick_us,
                    struct error *error);

#endif
