/* Delta debugging: finds a small part of a group on which a bot still fails as it did. */
#ifndef GBTAPE_REPLAY_SHRINK_SHRINK_H
#define GBTAPE_REPLAY_SHRINK_SHRINK_H

#include "lib/bot/process/launch.h"
#include "replay/source/connection_group.h"

struct shrink_options {
    const char *path;
    struct choice choice; /* the first of which the bot fails on is taken */
    size_t jobs;          /* 0 for one a core, unless copies of the bot may disturb each other */
    int64_t deadline_us;  /* monotonic, or NEVER */
    bool is_quiet;
    bool replaces; /* a file at `path` */
    struct bot_options bot;
};

/* Saves the result as a new tape, also when interrupted. */
bool shrink_run(struct tape *tape, const struct shrink_options *options, struct error *error);

#endif
