/* Starts the bot, plays it one source, and ends it: what replay, check and shrink have in common.
 */
#ifndef GBTAPE_REPLAY_TRIAL_H
#define GBTAPE_REPLAY_TRIAL_H

#include "lib/tape/read/tape.h"
#include "replay/player.h"

struct trial {
    struct play_result play;
    struct buffer failure_report; /* empty unless the bot failed */
    bool has_matched;             /* the pattern in the bot's options */
};

/*
 * With an endpoint it listens there and says so; with NULL, on a free loopback port. After the
 * source's end the bot has `grace_us` to exit by itself. False if the trial could not be held.
 * A seed that the user chose stays on the source's connection.
 */
bool trial_run(struct record_source *source, const struct endpoint *endpoint, int64_t grace_us,
               const struct play_options *options, struct trial *trial, struct error *error);

void trial_free(struct trial *trial);

/*
 * Whether a connection is one to try a bot on when the user names none: those that gbtape started
 * a bot for or, on a tape without any, those of bots.
 */
bool trial_is_candidate(const struct tape *tape, const struct connection *connection);

#endif
