/*
 * Guesses what a thread means by sleeping, for a bot that is not under virtual time.
 *
 * It can be a slow tick, which must be waited for, or a loop that wakes now and then for ever, a
 * "ticker", which must not. A thread that is known to wait for input is in a tick when it sleeps;
 * so is any sleeper while nothing else waits for input. Either becomes a ticker if it goes on for
 * too long.
 */
#ifndef GBTAPE_BOT_SCHEDULE_REAL_SLEEPS_H
#define GBTAPE_BOT_SCHEDULE_REAL_SLEEPS_H

#include "lib/bot/process/process_tree.h"

enum blockage {
    BLOCKED_ON_NOTHING_OF_NOTE,
    BLOCKED_IN_READ,
    BLOCKED_ON_INPUT, /* in any other way, as on a queue or in epoll */
    BLOCKED_ON_TIME,
};

/* Zeroed for a new thread. */
struct blocked_thread {
    enum blockage blockage;
    bool reads_standard_input;
    bool waits_for_input; /* has been seen to, at an idle moment */
    bool reads;           /* likewise */
    bool is_periodic;
    int sleeps;
    int64_t first_sleep_us;
};

/* Finds what a thread that has run is blocked on now. False if it is not blocked after all. */
bool blocked_thread_study(struct blocked_thread *blocked_thread, struct thread_id id);

bool blocked_thread_waits_for_input(const struct blocked_thread *blocked_thread);

/* `has_reader` tells whether any of the bot's threads waits for input. */
bool blocked_thread_is_in_slow_tick(struct blocked_thread *blocked_thread, bool has_reader);

/* Call it for each thread when the bot is found idle. */
void blocked_thread_note_idle(struct blocked_thread *blocked_thread);

#endif
