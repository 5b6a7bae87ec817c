/*
 * Decides when a bot is ready for its next event, a read or a timer: when it is idle, has read what
 * it can, and expects no answer from another server. Times here are real.
 */
#ifndef GBTAPE_BOT_SCHEDULE_LOCKSTEP_H
#define GBTAPE_BOT_SCHEDULE_LOCKSTEP_H

#include "lib/bot/bot_connection.h"
#include "lib/bot/schedule/bot_clock.h"

/* Set `options`, `connections`, `clock`, `is_live` and `is_virtual`, and zero the rest. */
struct lockstep {
    const struct bot_options *options;
    const bot_connection_list *connections;
    struct bot_clock *clock;
    bool is_live;

    bool is_virtual; /* all of the bot that plays is under virtual time */
    int64_t busy_since_us;
    int64_t busy_looks;
    int64_t running_looks;
    int64_t settled_at_us;
};

/* Never waits. If not, `retry_us` is when to ask again. */
bool lockstep_is_ready(struct lockstep *lockstep, int64_t *retry_us);

/* The same for a bot that is given no more reads, and need not read those that it has. */
bool lockstep_is_quiet(struct lockstep *lockstep, int64_t *retry_us);

/* How long it has not been ready. Waiting for the reader of gbtape's output does not count. */
int64_t lockstep_busy_us(const struct lockstep *lockstep);

/* Whether it has been running for most of that time. */
bool lockstep_is_spinning(const struct lockstep *lockstep);

/* Starts that count anew. */
void lockstep_forget_busy_time(struct lockstep *lockstep);

/* Brings each connection's `is_behind` up to date. */
enum input_state lockstep_check_input(const struct lockstep *lockstep);

/* For how long the bot has left input unread that it must read: live really, else by its clock. */
int64_t lockstep_behind_us(const struct lockstep *lockstep,
                           const struct bot_connection *connection);

/* How many of the bytes make the bot's next read, and the time before which it must not come. */
size_t lockstep_step_size(const struct lockstep *lockstep, const struct bot_connection *connection,
                          struct span bytes, int64_t *not_before_us);

#endif
