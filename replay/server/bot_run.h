/* Starts the bot, plays it a playback, and ends it: what every command of replay does. */
#ifndef GBTAPE_REPLAY_SERVER_BOT_RUN_H
#define GBTAPE_REPLAY_SERVER_BOT_RUN_H

#include "lib/bot/failure/failure.h"
#include "lib/net/endpoint.h"
#include "replay/server/play.h"
#include "replay/source/playback.h"

struct bot_run {
    play_result_list results; /* one for each connection */
    struct bot_outcome bot;
    struct run_settings settings; /* that were in force */
    bool has_peers;               /* it talked to other servers than the game */
};

/*
 * With an endpoint it listens there and says so; with NULL, on free loopback ports. After the
 * playback's end the bot has `grace_us` to exit by itself. False if the bot could not be started.
 * A seed that the user chose stays on the playback's run.
 */
bool bot_run_play(struct playback *playback, const struct endpoint *endpoint, int64_t grace_us,
                  const struct play_options *options, struct bot_run *outcome, struct error *error);

/* For a caller in a hurry. A line that matches the pattern may be printed only as the bot exits. */
int64_t bot_run_least_grace_us(const struct bot_options *bot);

/* One of several bots that play at once. Without a command, it stands for clients from elsewhere.
 */
struct bot_part {
    struct playback *playback;
    const struct endpoint *endpoint;
    struct play_options options;
    struct bot_run outcome;
};

/* As bot_run_play, with ports of its own for each part. Free the outcomes either way. */
bool bot_parts_play(struct bot_part *parts, size_t count, int64_t grace_us, struct error *error);

/*
 * Whether another copy of the bot, running at the same time, could have changed how this run went.
 * The two may have met on another server, or this one may have found its port or lock file taken.
 */
bool bot_run_may_be_disturbed(const struct bot_run *outcome);

void bot_run_free(struct bot_run *outcome);

#endif
