/*
 * Timers that go off while no thread waits for them: timerfds, POSIX timers and alarms. A thread
 * of ours, started with the first, sleeps until the earliest is due and sets it off.
 */
#ifndef GBTAPE_PRELOAD_INTERVAL_TIMERS_H
#define GBTAPE_PRELOAD_INTERVAL_TIMERS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

enum timer_kind { TIMER_UNUSED, TIMER_DESCRIPTOR, TIMER_POSIX, TIMER_ALARM };

struct timer_name {
    enum timer_kind kind;
    intptr_t id;
};

/* Sets the timer off that many times. It returns once the bot can tell. */
typedef void (*timer_action)(intptr_t id, uint64_t expirations);

/* False if there is no room. One that is there already stays as it is. */
bool interval_timer_add(struct timer_name name, clockid_t clock, timer_action action);
void interval_timer_remove(struct timer_name name);

/* As timer_settime; either of the last two can be NULL. False if there is no such timer. */
bool interval_timer_set(struct timer_name name, bool is_absolute, const struct itimerspec *setting,
                        struct itimerspec *old);

#endif
