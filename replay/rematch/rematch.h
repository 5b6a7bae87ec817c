/* The rematch command: one match or many in the world, each saved as a tape. */
#ifndef GBTAPE_REPLAY_REMATCH_REMATCH_H
#define GBTAPE_REPLAY_REMATCH_REMATCH_H

#include "lib/util/parse.h"
#include "replay/rematch/match.h"

struct rematch_options {
    struct match_options match;
    const char *out; /* a tape or, with `matches`, a folder */
    int64_t seed;    /* of the first match; the others count on from it */
    int64_t matches; /* or 0 */
    struct shard shard;
    size_t jobs;                     /* 0 to let it choose */
    struct bot_options bot;          /* without a command, clients can connect */
    const struct endpoint *endpoint; /* may be NULL */
    double speed;
};

/* `is_fine` turns false if a bot fails. The tape's file is left closed. */
bool rematch_run(struct tape *tape, const struct rematch_options *options, bool *is_fine,
                 struct error *error);

#endif
