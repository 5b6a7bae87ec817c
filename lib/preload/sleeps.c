/* Every way to sleep. */
#include <errno.h>
#include <poll.h>
#include <threads.h>
#include <unistd.h>

#include "lib/preload/calls.h"
#include "lib/preload/jvm.h"
#include "lib/preload/thread_time.h"
#include "lib/preload/wait.h"
#include "lib/util/clock.h"

static int real_sleep(clockid_t clock, int flags, const struct timespec *time,
                      struct timespec *left)
{
    FIND_REAL(clock_nanosleep);

    return real(clock, flags, time, left);
}

/* Returns 0, or EINTR if one of the bot's own signals came first. */
static int sleep_until(int64_t deadline_us)
{
    const struct timespec duration = thread_time_until(deadline_us);
    const enum sleep_end end = wait_sleep_until(deadline_us);

    if (end == SLEEP_IMPOSSIBLE)
        return real_sleep(CLOCK_MONOTONIC, 0, &duration, NULL);
    return end == SLEEP_EXPIRED ? 0 : EINTR;
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                           struct timespec *left)
{
    const bool is_absolute = flags & TIMER_ABSTIME;
    int64_t origin_us = 0;

    if (!timespec_is_valid(time) || !thread_time_origin(clock, &origin_us))
        return real_sleep(clock, flags, time, left);
    calls_note(CALL_POLL);
    const int64_t deadline_us = is_absolute ? thread_time_at(clock, time) : thread_time_after(time);
    const int cause = sleep_until(deadline_us);
    if (cause != 0 && !is_absolute && left != NULL)
        *left = thread_time_until(deadline_us);
    return cause;
}

static int sleep_for(const struct timespec *duration, struct timespec *left)
{
    const int cause = clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left);

    if (cause != 0)
        errno = cause;
    return cause != 0 ? -1 : 0;
}

/*
 * The JVM calls this by chance, to wait a moment for its own threads, and never for Thread.sleep.
 * As it exits it waits longer, and then perhaps for a thread that gbtape holds.
 */
EXPORT int nanosleep(const struct timespec *duration, struct timespec *left)
{
    FIND_REAL(nanosleep);
    struct wait wait;

    if (!preload_is_virtual() || !jvm_has_code_at(CALLER) ||
        timespec_us(duration) >= 10 * MILLISECOND)
        return sleep_for(duration, left);
    wait_begin_working(&wait);
    const int result = real(duration, left);
    wait_end(&wait);
    return result;
}

EXPORT int usleep(useconds_t duration_us)
{
    const struct timespec duration = clock_timespec(duration_us);

    return sleep_for(&duration, NULL);
}

EXPORT unsigned int sleep(unsigned int seconds)
{
    struct timespec left = {.tv_sec = seconds};

    return sleep_for(&left, &left) == 0 ? 0 : (unsigned int)left.tv_sec;
}

EXPORT int thrd_sleep(const struct timespec *duration, struct timespec *left)
{
    const int cause = clock_nanosleep(CLOCK_REALTIME, 0, duration, left);

    if (cause == 0)
        return 0;
    return cause == EINTR ? -1 : -2;
}
