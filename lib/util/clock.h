/* Every time and duration is a count of microseconds, in a name that ends in _us. */
#ifndef GBTAPE_UTIL_CLOCK_H
#define GBTAPE_UTIL_CLOCK_H

#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000)
#define SECOND INT64_C(1000000)
#define NEVER INT64_MAX

int64_t clock_monotonic_us(void);
int64_t clock_unix_us(void);

static inline double clock_seconds(int64_t time_us)
{
    return (double)time_us / (double)SECOND;
}

static inline struct timespec clock_timespec(int64_t time_us)
{
    return (struct timespec){.tv_sec = time_us / SECOND, .tv_nsec = time_us % SECOND * 1000};
}

static inline int64_t clock_earlier(int64_t a_us, int64_t b_us)
{
    return a_us < b_us ? a_us : b_us;
}

static inline int64_t clock_later(int64_t a_us, int64_t b_us)
{
    return a_us > b_us ? a_us : b_us;
}

void clock_sleep(int64_t duration_us);

/* Returned by value, so that it can be used in place: printf("%s", clock_date(now).text). */
struct clock_text {
    char text[40];
};

/* As in 2026-03-01T18:04:05Z. */
struct clock_text clock_date(int64_t unix_us);

/* As in 2:05.3 or 1:02:05.3. */
struct clock_text clock_duration(int64_t duration_us);

#endif
