/*
 * The time as one thread sees it. That is the page's, unless the thread has run ahead, as a search
 * with a time budget does. No other thread sees that, so the amount of work depends on nothing that
 * threads can race for.
 */
#ifndef GBTAPE_PRELOAD_THREAD_TIME_H
#define GBTAPE_PRELOAD_THREAD_TIME_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

int64_t thread_time_us(void);

/* When the thread's present work began: the page's time, or the deadline that woke it. */
int64_t thread_time_event_us(void);

void thread_time_run_ahead(int64_t time_us);
void thread_time_note_expiry(int64_t deadline_us);

/*
 * The clock stands still while the bot thinks. Once the code at `caller` has read it this often,
 * each further reading moves it a little, so that a loop which waits for a time still ends.
 */
uint32_t thread_time_free_readings(void);
void thread_time_count_reading(const void *caller, bool is_free);

/* Until the first connection, a program's clock shows 0 at its own start: see processes.h. */
void thread_time_start_at(int64_t page_time_us);
int64_t thread_time_start_us(void);

/* Sets all clocks of this process ahead. */
void thread_time_add_offset(int64_t offset_us);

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

/* What the monotonic clock shows at that run time. */
struct timespec thread_time_monotonic(int64_t time_us);

/* How long it is until that run time; zero if it has passed. */
struct timespec thread_time_until(int64_t deadline_us);

#endif
