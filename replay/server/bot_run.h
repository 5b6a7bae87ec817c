/* Starts the bot, plays it a playback, and ends it: what replay, check and shrink all do. */
#ifndef GBTAPE_REPLAY_SERVER_BOT_RUN_H
#define GBTAPE_REPLAY_SERVER_BOT_RUN_H

#include "lib/bot/failure/failure.h"
#include "lib/net/endpoint.h"
#include "replay/server/play.h"
#include "replay/source/playback.h"

struct bot_run {
    ARRAY(struct play_result) results; /* one for each source */
    struct bot_outcome bot;
    struct run_settings settings; /* that were in force */
};

/*
 * With an endpoint it listens there and says so; with NULL, on free loopback ports. After the
 * playback's end the bot has `grace_us` to exit by itself. False if the bot could not be started.
 * A seed that the user chose stays on the playback's run.
 */
bool bot_run_play(struct playback *playback, const struct endpoint *endpoint, int64_t grace_us,
                  const struct play_options *options, struct bot_run *outcome, struct error *error);

void bot_run_free(struct bot_run *outcome);

#endif
