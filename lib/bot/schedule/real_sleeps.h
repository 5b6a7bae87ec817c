/*
 * Guesses what a thread means by sleeping, for a bot that is not under virtual time.
 *
 * A sleep may be a pause in the middle of answering a batch, which gbtape must wait for. Or the
 * thread is periodic: it wakes now and then for ever, and must not be waited for. A sleep counts as
 * a pause if the thread usually waits for input, or if no other thread waits for input. A thread
 * that goes on sleeping for too long is taken to be periodic after all.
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

bool thread_is_in_futex(struct thread_id id);

bool blocked_thread_waits_for_input(const struct blocked_thread *blocked_thread);

/* `has_reader` tells whether any of the bot's threads waits for input. */
bool blocked_thread_is_in_slow_tick(struct blocked_thread *blocked_thread, bool has_reader);

/* Call it for each thread when the bot is found idle. */
void blocked_thread_note_idle(struct blocked_thread *blocked_thread);

#endif
