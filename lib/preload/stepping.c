#include "lib/preload/stepping.h"

#include "lib/preload/preload.h"
#include "lib/preload/thread_time.h"
#include "lib/util/clock.h"

/* A deadline before 2001 is of a monotonic clock. */
static const time_t EARLIEST_WALL_SECONDS = 1000000000;

struct timespec stepping_real_deadline(const struct timespec *deadline)
{
    if (preload_page()->clock_mode != CLOCK_MODE_STEPPING || !timespec_is_valid(deadline) ||
        deadline->tv_sec < EARLIEST_WALL_SECONDS || timespec_us(deadline) == NEVER)
        return *deadline;
    const struct timespec left = thread_time_until(thread_time_at(CLOCK_REALTIME, deadline));
    return clock_timespec(preload_real_time_us(CLOCK_REALTIME) + timespec_us(&left));
}
