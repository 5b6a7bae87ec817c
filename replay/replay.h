/* The replay command: a fake server for bots started elsewhere, or for one that it starts. */
#ifndef GBTAPE_REPLAY_REPLAY_H
#define GBTAPE_REPLAY_REPLAY_H

#include "lib/net/endpoint.h"
#include "replay/server/play.h"
#include "replay/source/connection_group.h"

struct replay_options {
    struct choice choice; /* without one, all in turn or, with a bot, the first that suits it */
    struct endpoint endpoint;
    const char *from;
    const char *to;
    const char *drop_at;
    bool serves_once;
    bool starts_paused;
    bool shows_traffic;
    struct play_options play;
};

/* `is_fine` turns false if the bot fails, or if what is played is flawed. */
bool replay_run(struct tape *tape, const struct replay_options *options, bool *is_fine,
                struct error *error);

#endif
