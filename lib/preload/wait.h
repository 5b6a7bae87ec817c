/* One thread's wait, as gbtape is told of it. shared_page.h has the protocol. */
#ifndef GBTAPE_PRELOAD_WAIT_H
#define GBTAPE_PRELOAD_WAIT_H

#include "lib/preload/preload.h"

/* Zeroed, it is a wait that gbtape has no part in. wait_end takes those too. */
struct wait {
    struct wait_slot *slot;
    uint64_t ticket;
    int64_t deadline_us;
    uint32_t signals_before;
    bool has_changed_mask;
    sigset_t saved_mask;
    struct timespec real_deadline; /* for a wait without a slot */
};

/*
 * For a call that takes a deadline on that clock, and retries after a signal. Returns the deadline
 * to give it. `condition` is what it waits on, or NULL.
 */
const struct timespec *wait_begin_until(struct wait *wait, clockid_t clock, int64_t deadline_us,
                                        const void *condition);

/* The same for a wait that gbtape may end early, without moving the thread's clock. */
const struct timespec *wait_begin_for_interpreter_lock(struct wait *wait, clockid_t clock,
                                                       int64_t deadline_us, const void *condition);

/* The same in real time, as a part of the thread's work. */
const struct timespec *wait_begin_working_until(struct wait *wait, clockid_t clock,
                                                int64_t deadline_us);

/*
 * For a call that takes a signal mask, under virtual time. Give it `mask`, which is `own_mask` or
 * else the thread's, less WAKE_SIGNAL; and no timeout. False if it must wait in real time.
 */
bool wait_begin_masked(struct wait *wait, int64_t deadline_us, const sigset_t *own_mask,
                       sigset_t *mask);

/* Tells gbtape that only a signal on that condition variable can wake the thread. */
void wait_begin_on_condition(struct wait *wait, const void *condition);

/* Call it after signalling one. */
void wait_note_signal(const void *condition);

/* For a real wait during which the bot must not pass for idle. */
void wait_begin_working(struct wait *wait);

/* While it is set, a timed wait ends at once, and only the thread's own clock moves on. */
void wait_set_skipping(bool is_on);

/* Returns whether the deadline came. It leaves errno alone. */
bool wait_end(struct wait *wait);

enum sleep_end { SLEEP_EXPIRED, SLEEP_INTERRUPTED, SLEEP_IMPOSSIBLE };
enum sleep_end wait_sleep_until(int64_t deadline_us);

/* A sleep that no signal ends. With NEVER, gbtape chooses the time. */
void wait_pause_until(int64_t time_us);

/* Waits until the bot is idle, so that threads which get here in one step go on one by one. */
void wait_for_turn(void);

#endif
