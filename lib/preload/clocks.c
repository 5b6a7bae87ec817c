#include "lib/preload/clocks.h"

#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include "lib/preload/calls.h"
#include "lib/preload/jdwp.h"
#include "lib/preload/jvm.h"
#include "lib/preload/preload.h"
#include "lib/preload/thread_time.h"
#include "lib/util/clock.h"

bool clocks_read(clockid_t clock, const void *caller, struct timespec *now)
{
    int64_t origin_us = 0;

    if (!thread_time_origin(clock, &origin_us))
        return false;
    *now = clock_timespec(origin_us + calls_read_clock(caller));
    return true;
}

/*
 * A runtime reads clocks for itself as often as chance has it, which must not count as the bot's.
 * Of the wall clock it does so rarely, and also on the bot's behalf, as for Instant.now.
 */
static const void *reader_of(clockid_t clock, const void *caller, const void *const *frame)
{
    const void *const inner = jvm_inner_caller(caller, frame);

    if (inner == NULL && jvm_has_code_at(caller))
        jdwp_note_java_runs();
    if (inner == NULL)
        return caller;
    return clock == CLOCK_MONOTONIC ? NULL : inner;
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *now)
{
    FIND_REAL(clock_gettime);

    return clocks_read(clock, reader_of(clock, CALLER, __builtin_frame_address(0)), now)
               ? 0
               : real(clock, now);
}

EXPORT int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    FIND_REAL(gettimeofday);
    /* glibc declares that it is never NULL, and yet accepts that. */
    struct timeval *const volatile result = now;
    struct timespec wall;

    if (!clocks_read(CLOCK_REALTIME, reader_of(CLOCK_REALTIME, CALLER, __builtin_frame_address(0)),
                     &wall))
        return real(now, zone);
    if (zone != NULL)
        real(&(struct timeval){0}, zone);
    if (result != NULL)
        *result = (struct timeval){.tv_sec = wall.tv_sec, .tv_usec = wall.tv_nsec / 1000};
    return 0;
}

EXPORT time_t time(time_t *now)
{
    FIND_REAL(time);
    struct timespec wall;

    if (!clocks_read(CLOCK_REALTIME, CALLER, &wall))
        return real(now);
    if (now != NULL)
        *now = wall.tv_sec;
    return wall.tv_sec;
}

EXPORT int timespec_get(struct timespec *now, int base)
{
    FIND_REAL(timespec_get);

    return base == TIME_UTC && clocks_read(CLOCK_REALTIME, CALLER, now) ? base : real(now, base);
}

EXPORT clock_t clock(void)
{
    FIND_REAL(clock);
    struct timespec used;

    _Static_assert(CLOCKS_PER_SEC == SECOND, "it counts microseconds");
    return clocks_read(CLOCK_PROCESS_CPUTIME_ID, CALLER, &used) ? timespec_us(&used) : real();
}

EXPORT clock_t times(struct tms *usage)
{
    FIND_REAL(times);
    const clock_t real_ticks = real(usage);
    struct timespec now;

    return clocks_read(CLOCK_MONOTONIC, CALLER, &now)
               ? timespec_us(&now) / (SECOND / sysconf(_SC_CLK_TCK))
               : real_ticks;
}
