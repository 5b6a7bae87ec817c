/* Starts the bot, plays it a playback, and ends it: what replay, check and shrink all do. */
#ifndef GBTAPE_REPLAY_SERVER_BOT_RUN_H
#define GBTAPE_REPLAY_SERVER_BOT_RUN_H

#include "lib/bot/failure/failure.h"
#include "lib/net/endpoint.h"
#include "replay/server/play.h"
#include "replay/source/connection_group.h"

struct bot_run {
    ARRAY(struct play_result) results; /* one for each source */
    struct failure failure;
    struct buffer failure_report; /* empty unless the bot failed */
    struct buffer blamed_name;    /* as bot_connection_append_name has it */
    int64_t blamed;               /* the id of the connection on which it failed, or 0 */
    int64_t failed_at_us;         /* the tape time up to which it must be played to fail again */
    bool has_matched;             /* the pattern in the bot's options */
    struct buffer notes;          /* lines about what is odd, but no failure */
};

/*
 * With an endpoint it listens there and says so; with NULL, on free loopback ports. After the
 * playback's end the bot has `grace_us` to exit by itself. False if the trial could not be held.
 * A seed that the user chose stays on the playback's run.
 */
bool bot_run_play(struct playback *playback, const struct endpoint *endpoint, int64_t grace_us,
                  const struct play_options *options, struct bot_run *outcome, struct error *error);

void bot_run_free(struct bot_run *outcome);

#endif
