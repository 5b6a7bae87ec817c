/* How to play a connection, and what came of it. */
#ifndef GBTAPE_REPLAY_PLAY_H
#define GBTAPE_REPLAY_PLAY_H

#include "lib/bot/failure.h"
#include "lib/tape/record_source.h"
#include "replay/command_log.h"
#include "replay/console.h"
#include "replay/faults.h"
#include "replay/pace.h"

struct play_options {
    double speed;
    bool awaits_commands;
    bool is_quiet;          /* about what it waits for, and about unanswered requests */
    int64_t cue_timeout_us; /* for a handshake command; 0 for the bot's time to connect */
    struct faults faults;
    struct bot_options bot;
    struct console *console; /* each of these three can be NULL */
    struct command_log *recorded_commands;
    struct command_log *live_commands;
};

#define NO_FAULTS ((struct faults){.drop_at_us = INT64_MAX})

struct play_result {
    struct failure failure; /* FAILURE_LEFT for any early exit: the caller knows how it ended */
    bool has_closed_first;  /* the client; at the source's end that is no failure by itself */
    bool is_unheard;        /* it ends commands with a bare LF, and the recorded bot did not */
    bool was_dropped;       /* by a fault */
    int64_t longest_cue_us; /* that it waited for a command */
    int64_t last_time_us;   /* of the last read that was sent */
    struct dialogue dialogue;
    size_t unanswered_requests;
    struct buffer first_unanswered;
};

#endif
