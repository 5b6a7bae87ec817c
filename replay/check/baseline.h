/*
 * What a bot did on one connection, as a text file beside the tape:
 *
 *     gbtape baseline 3
 *     connection IDENTITY
 *     seed N
 *     SETTING VALUE                           (any of lib/tape/run_settings.h)
 *     BATCH <tab> GAME TIME <tab> COMMAND     (one row each)
 *
 * Blank lines and lines that start with '#' mean nothing. Versions 1 and 2 have no settings.
 */
#ifndef GBTAPE_REPLAY_CHECK_BASELINE_H
#define GBTAPE_REPLAY_CHECK_BASELINE_H

#include "lib/tape/connection.h"
#include "lib/tape/run_settings.h"
#include "lib/util/error.h"
#include "replay/server/command_log.h"

struct baseline {
    int64_t seed;
    struct run_settings settings;
    bool has_settings; /* older versions store none */
    bool is_of_release_1;
    struct command_log commands;
};

/* TAPE.N.baseline, for the caller to free. */
char *baseline_path(const char *tape_path, int64_t connection);

/* One of that connection which lies beside the tape, and whose own tape is gone; or NULL. Free it.
 */
char *baseline_find_orphan(const char *tape_path, const struct connection *connection);

bool baseline_save(const char *path, const struct connection *connection,
                   const struct baseline *baseline, struct error *error);

/* Refuses one that was made for another connection. The caller frees the commands in any case. */
bool baseline_load(const char *path, const struct connection *connection, struct baseline *baseline,
                   struct error *error);

#endif
