/* Runs a bot on many variations of its tapes, and keeps each way in which it fails. */
#ifndef GBTAPE_REPLAY_FUZZ_FUZZ_H
#define GBTAPE_REPLAY_FUZZ_FUZZ_H

#include "lib/bot/process/launch.h"
#include "replay/source/connection_group.h"

struct fuzz_options {
    char *const *paths;
    size_t path_count;
    struct choice choice;
    const char *folder;
    const char *junit_path; /* may be NULL */
    int64_t most_runs;
    int64_t time_us;        /* for the search; or NEVER */
    int64_t shrink_time_us; /* for each failure */
    int64_t seed;
    size_t jobs; /* 0 to let it choose */
    struct bot_options bot;
};

/* A stop request ends it early, with what it has found. */
bool fuzz_run(const struct fuzz_options *options, size_t *failure_count, struct error *error);

#endif
