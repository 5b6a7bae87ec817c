/* How to play a connection, and what came of it. */
#ifndef GBTAPE_REPLAY_SERVER_PLAY_H
#define GBTAPE_REPLAY_SERVER_PLAY_H

#include "lib/bot/process/bot.h"
#include "lib/tape/record.h"
#include "replay/server/command_log.h"
#include "replay/server/console.h"
#include "replay/server/faults.h"
#include "replay/server/pace.h"

struct traffic_source;
struct writer;

/* Puts a source of the caller's own in front of each connection's. */
struct source_filter {
    struct traffic_source *(*wrap)(void *context, struct traffic_source *source); /* may be NULL */
    void *context;
};

struct play_options {
    double speed;
    bool awaits_commands;
    bool is_quiet; /* about what it waits for, and about unanswered requests */
    bool logs_commands;
    bool computes_paths;
    int64_t pause_at_us;          /* a tape time that is reached at full speed; 0 for none */
    int64_t handshake_timeout_us; /* for a handshake command; 0 for the bot's time to connect */
    struct faults faults;
    struct bot_options bot;
    struct console *console; /* may be NULL */
    struct writer *writer;   /* gets all that is said, as a new run; may be NULL */
    struct source_filter filter;
    struct output_handler output; /* gets each line that the bot prints; may be zeroed */
    bool judges_drop;             /* after the fault's drop, the bot can still fail */
};

#define TYPE_RULE "a command starts with its type and a space"

#define NO_FAULTS ((struct faults){.drop_at_us = INT64_MAX})

struct play_result {
    int64_t connection;
    bool has_left_early;
    bool is_unheard;  /* it ends commands with a bare LF, and the recorded bot did not */
    bool was_dropped; /* by a fault */
    bool has_joined;
    int64_t longest_wait_us; /* that it waited for a command */
    int64_t last_time_us;    /* of the last read that was sent */
    int64_t batches;
    struct buffer place; /* where it ended, in words */
    size_t computed_paths;
    size_t unanswered_requests;
    struct buffer first_unanswered;
    struct buffer
        first_ignored; /* of the commands that are spelled so that the server drops them */

    /* If commands are logged. */
    struct command_log recorded;
    struct command_log live;
    ARRAY(int64_t) batch_times_us; /* when each began, from batch 0 */
};

typedef ARRAY(struct play_result) play_result_list;

void play_result_free(struct play_result *result);

#endif
