/*
 * What a bot did on one connection, as a text file beside the tape:
 *
 *     gbtape baseline 1
 *     connection IDENTITY
 *     seed N
 *     BATCH <tab> GAME TIME <tab> COMMAND     (one row each)
 *
 * Blank lines and lines that start with '#' mean nothing.
 */
#ifndef GBTAPE_REPLAY_CHECK_BASELINE_H
#define GBTAPE_REPLAY_CHECK_BASELINE_H

#include "lib/tape/connection.h"
#include "lib/util/error.h"
#include "replay/command_log.h"

/* TAPE.N.baseline, for the caller to free. */
char *baseline_path(const char *tape_path, int64_t connection);

bool baseline_save(const char *path, const struct connection *connection, int64_t seed,
                   const struct command_log *log, struct error *error);

/* Refuses one that was made for another connection. */
bool baseline_load(const char *path, const struct connection *connection, int64_t *seed,
                   struct command_log *log, struct error *error);

#endif
