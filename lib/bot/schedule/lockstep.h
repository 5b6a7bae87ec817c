/*
 * Lockstep is what makes a bot repeat itself. The bot gets one event at a time, a read or a timer,
 * and only when it has finished with the last: when it is idle (idle.h), has read what it can, and
 * expects no answer from another server. Its clock stands still in between. So what the bot does
 * depends on the order of the events, and not on how fast the machine is.
 *
 * Live, the same order is kept, at the pace of real time. A read is recorded with the time of its
 * delivery, after all timers before that time. A replay finds the same timers in the same order, so
 * the tape need not store them.
 *
 * But a match cannot wait for a thread that thinks for long. Once the bot has joined, live_turns.c
 * holds an event only briefly, and then takes these measures in turn:
 *
 *   1. It stops waiting for the runtime's compilers, which the bot cannot notice.
 *   2. It asks the busy threads to pause at their next read, write or sleep. The waiting events go
 *      first, and then the paused thread goes on as one more event. Still only one thing happens at
 *      a time. The tape stores at which call the thread paused, and a replay pauses it there too.
 *   3. If a thread makes no such call in time, the events go while it runs. That is an overlap. The
 *      thread pauses at its next call, as above. A replay lets it do all that thinking at once, and
 *      has it wait at that call. The result is the same unless the thread shared memory with the
 *      others meanwhile. gbtape cannot see that, so the tape says that a replay may differ.
 *
 * A thread that reads the clock in a loop gets the real time in steps, which are stored as well.
 * Pauses and steps are both called timings (lib/preload/timing.h).
 *
 * This file decides whether the bot has finished. Times here are real.
 */
#ifndef GBTAPE_BOT_SCHEDULE_LOCKSTEP_H
#define GBTAPE_BOT_SCHEDULE_LOCKSTEP_H

#include "lib/bot/bot_connection.h"
#include "lib/bot/schedule/bot_clock.h"
#include "lib/bot/schedule/idle.h"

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
    int64_t times_added_at_us;         /* 0 until it has been busy for a while */
    struct processor_times busy_times; /* from then on */
    int64_t settled_at_us;
};

/* Never waits. If not, `retry_us` is when to ask again. */
bool lockstep_is_ready(struct lockstep *lockstep, int64_t *retry_us);

/* The same for a bot that is given no more reads, and need not read those that it has. */
bool lockstep_is_quiet(struct lockstep *lockstep, int64_t *retry_us);

/*
 * How long it has not been ready. Waiting for the reader of gbtape's output does not count. Nor
 * does waiting for a processor, unless it plays live: a loaded machine must not make a bot seem
 * stuck.
 */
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
