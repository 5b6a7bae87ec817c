/* Plays sample bots with no sockets and no waiting, and writes their traffic as a transcript. */
#ifndef GBTAPE_EXAMPLES_ARENA_SIMULATION_H
#define GBTAPE_EXAMPLES_ARENA_SIMULATION_H

#include "examples/bot/brain.h"
#include "lib/world/server/server.h"

struct simulation_options {
    const char *path; /* "-" is standard output */
    size_t bots;
    enum weakness weakness; /* of the first */
    double speed; /* the rows have the times of a live match at this multiple of real time */
};

bool simulation_play(struct game_server *game, const struct simulation_options *options,
                     struct error *error);

#endif
