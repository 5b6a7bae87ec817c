/*
 * The time as one thread sees it. That is the page's, unless the thread has run ahead by reading
 * the clock again and again, as a search with a time budget does. No other thread sees that, so
 * the amount of work depends on nothing that threads can race for.
 */
#ifndef GBTAPE_PRELOAD_THREAD_TIME_H
#define GBTAPE_PRELOAD_THREAD_TIME_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

int64_t thread_time_us(void);

/* The same, counted as a reading by the code at `caller` unless that is NULL. */
int64_t thread_time_read_us(const void *caller);

/* A thread that waits for a time is in no loop around the clock. */
void thread_time_forget_readings(void);

/* Whether the bot gets that clock from us, and if so what it shows at run time 0. */
bool thread_time_origin(clockid_t clock, int64_t *origin_us);

bool timespec_is_valid(const struct timespec *time);

/* Rounded up. NEVER for one so long that it can only mean that. */
int64_t timespec_us(const struct timespec *time);

/* The run time after that duration, or at which that clock shows that time. Either can be NEVER. */
int64_t thread_time_after(const struct timespec *duration);
int64_t thread_time_at(clockid_t clock, const struct timespec *time);

/* How long it is until that run time; zero if it has passed. */
struct timespec thread_time_until(int64_t deadline_us);

#endif
