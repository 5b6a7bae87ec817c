/* Delta debugging: finds a small part of a connection on which a bot still fails as it did. */
#ifndef GBTAPE_REPLAY_SHRINK_SHRINK_H
#define GBTAPE_REPLAY_SHRINK_SHRINK_H

#include "lib/bot/bot.h"
#include "lib/tape/read/tape.h"

struct shrink_options {
    const char *path;
    int64_t connection;  /* 0 for the first on which the bot fails */
    const char *pattern; /* an extended regular expression; may be NULL */
    struct bot_options bot;
};

/* Saves the result as a new tape, also when interrupted. */
bool shrink_run(struct tape *tape, const struct shrink_options *options, struct error *error);

#endif
