#include "lib/util/clock.h"

#include <inttypes.h>
#include <stdio.h>

static int64_t read_clock(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * SECOND + now.tv_nsec / 1000;
}

int64_t clock_monotonic_us(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_unix_us(void)
{
    return read_clock(CLOCK_REALTIME);
}

void clock_sleep(int64_t duration_us)
{
    const struct timespec duration = clock_timespec(clock_later(duration_us, 0));

    nanosleep(&duration, NULL);
}

struct clock_text clock_date(int64_t unix_us)
{
    struct clock_text date = {"?"};
    const time_t seconds = unix_us / SECOND;
    struct tm parts;

    if (gmtime_r(&seconds, &parts) != NULL)
        strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return date;
}

struct clock_text clock_duration(int64_t duration_us)
{
    struct clock_text duration;
    const int64_t tenths = clock_later(duration_us, 0) / (SECOND / 10);
    const int64_t hours = tenths / 36000;
    const int minutes = (int)(tenths / 600 % 60);
    const int seconds = (int)(tenths / 10 % 60);
    const int tenth = (int)(tenths % 10);

    if (hours > 0)
        snprintf(duration.text, sizeof duration.text, "%" PRId64 ":%02d:%02d.%d", hours, minutes,
                 seconds, tenth);
    else
        snprintf(duration.text, sizeof duration.text, "%d:%02d.%d", minutes, seconds, tenth);
    return duration;
}
