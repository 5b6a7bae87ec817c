/*
 * What a bot did on one connection, as a text file beside the tape:
 *
 *     gbtape baseline 2
 *     connection IDENTITY
 *     seed N
 *     BATCH <tab> GAME TIME <tab> COMMAND     (one row each)
 *
 * Blank lines and lines that start with '#' mean nothing. Version 1 has the same rows, and
 * holds what the bot did with the clock and the random bytes of release 1.
 */
#ifndef GBTAPE_REPLAY_CHECK_BASELINE_H
#define GBTAPE_REPLAY_CHECK_BASELINE_H

#include "lib/tape/connection.h"
#include "lib/util/error.h"
#include "replay/server/command_log.h"

struct baseline {
    int64_t seed;
    bool is_of_release_1;
    struct command_log commands;
};

/* TAPE.N.baseline, for the caller to free. */
char *baseline_path(const char *tape_path, int64_t connection);

bool baseline_save(const char *path, const struct connection *connection,
                   const struct baseline *baseline, struct error *error);

/* Refuses one that was made for another connection. The caller frees the commands in any case. */
bool baseline_load(const char *path, const struct connection *connection, struct baseline *baseline,
                   struct error *error);

#endif
