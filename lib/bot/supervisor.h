/*
 * Is in charge of a bot for one run, live or in a replay. Its caller takes turns with it: wait
 * until the bot is ready, hear what it has sent, and give it one event, the earlier of its next
 * timer and the next read. What goes wrong meanwhile is put to the judge.
 */
#ifndef GBTAPE_BOT_SUPERVISOR_H
#define GBTAPE_BOT_SUPERVISOR_H

#include "lib/bot/failure/detector.h"
#include "lib/bot/schedule/lockstep.h"

/* Callers use its parts, and write none of its fields. */
struct supervisor {
    struct bot_options options;
    struct bot *bot;
    struct bot_clock clock;
    struct lockstep lockstep;
    struct failure_detector detector;
    struct output_handler listener;
    bot_connection_list connections;

    int64_t controls;     /* those that have been in force all along */
    bool has_overrun;     /* it has been given events while it was busy */
    int64_t ready_at_us;  /* what its clock showed when it was last ready */
    int64_t joined_round; /* by which its newest connection had begun to play */
};

/* The listener, which may be zeroed, hears the bot's output too. */
struct supervisor *supervisor_start(const struct bot_options *options,
                                    const struct bot_launch *launch, struct output_handler listener,
                                    struct error *error);

/*
 * Takes a connection that the bot has opened, which must outlast the supervisor. It warns if the
 * program at its other end is beyond control.
 */
void supervisor_adopt(struct supervisor *supervisor, struct bot_connection *connection);

/* Never waits. If not, `retry_us` is the real time at which to ask again. */
bool supervisor_is_ready(struct supervisor *supervisor, int64_t *retry_us);

/* Call it before a read, or the server's close, is passed to the bot. It sets the clock. */
void supervisor_note_delivery(struct supervisor *supervisor, struct bot_connection *connection,
                              int64_t time_us);

/* Call it after the connection's dialogue has heard commands. */
void supervisor_note_commands(struct supervisor *supervisor, struct bot_connection *connection);

/* Call it before the bot can know of the server's close. */
void supervisor_note_close(struct supervisor *supervisor, struct bot_connection *connection,
                           enum side side);

/* Whether the bot has dealings with other servers, which keep real time. */
bool supervisor_has_peers(const struct supervisor *supervisor);

/* It never connected, hangs or spins. The connection may be NULL, as for judge_fail. */
void supervisor_fail_as_stuck(struct supervisor *supervisor, int64_t waited_us, const char *awaited,
                              const struct bot_connection *connection);

/* The network has failed it. It may end as it likes, short of spinning or a fatal signal. */
void supervisor_watch_after_drop(struct supervisor *supervisor);

/* Gives the bot that long to exit by itself, or longer if it may be crashing; then ends it. */
void supervisor_stop(struct supervisor *supervisor, int64_t grace_us);

void supervisor_free(struct supervisor *supervisor);

#endif
