/* A deathmatch, a tick at a time. It touches no socket or clock: the seed and commands decide. */
#ifndef GBTAPE_EXAMPLES_ARENA_MATCH_H
#define GBTAPE_EXAMPLES_ARENA_MATCH_H

#include "examples/arena/embedded_bot.h"
#include "lib/util/clock.h"

#define TICK_US (SECOND / TICKS_PER_SECOND)

struct match {
    struct world world;
    struct embedded_bot natives[MOST_PLAYERS];
};

struct match *match_new(struct rules rules);
void match_free(struct match *match);

/* The clock stands still until enough bots have joined. */
void match_tick(struct match *match);

bool match_is_over(const struct match *match);

/* Sends FIN and marks every connection for closing. */
void match_finish(struct match *match);

#endif
