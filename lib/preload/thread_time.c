#include "lib/preload/thread_time.h"

#include "lib/preload/preload.h"
#include "lib/util/clock.h"

/* Runtimes read the clock for every module that they load, and for every lock on a map's lines. */
enum { FREE_READINGS = 500, FREE_READINGS_AT_START = 50000, CALLERS = 16 };

static const int64_t COST_OF_A_READING_US = 100;
static const int64_t LONGEST_SECONDS = 100000000000;

static int64_t start_us;
static int64_t process_offset_us;
static THREAD_LOCAL int64_t own_time_us;
static THREAD_LOCAL int64_t expired_at_us;

/* By caller, so that a runtime's own readings, which come by chance, do not count as the bot's. */
static THREAD_LOCAL struct {
    int64_t page_time_us;
    size_t count;
    struct {
        const void *caller;
        uint64_t readings;
    } callers[CALLERS];
} counts;

void thread_time_start_at(int64_t page_time_us)
{
    start_us = page_time_us;
}

int64_t thread_time_start_us(void)
{
    return preload_page()->socket_count == 0 ? start_us : 0;
}

void thread_time_add_offset(int64_t offset_us)
{
    process_offset_us += offset_us;
}

int64_t thread_time_event_us(void)
{
    return clock_later(preload_page()->now_us - thread_time_start_us(), expired_at_us);
}

int64_t thread_time_us(void)
{
    return clock_later(thread_time_event_us(), own_time_us);
}

void thread_time_run_ahead(int64_t time_us)
{
    own_time_us = clock_later(own_time_us, time_us);
}

void thread_time_note_expiry(int64_t deadline_us)
{
    expired_at_us = deadline_us;
}

void thread_time_forget_readings(void)
{
    counts.count = 0;
}

static uint64_t count_reading(const void *caller)
{
    const int64_t page_time_us = preload_page()->now_us;
    size_t at = 0;

    if (counts.page_time_us != page_time_us)
        thread_time_forget_readings();
    counts.page_time_us = page_time_us;
    while (at < counts.count && at < CALLERS - 1 && counts.callers[at].caller != caller)
        at++;
    if (at == counts.count) {
        counts.callers[at].caller = caller;
        counts.callers[at].readings = 0;
        counts.count++;
    }
    return ++counts.callers[at].readings;
}

uint32_t thread_time_free_readings(void)
{
    return preload_page()->is_playing ? FREE_READINGS : FREE_READINGS_AT_START;
}

void thread_time_count_reading(const void *caller, bool is_free)
{
    const struct shared_page *const page = preload_page();

    if (count_reading(caller) <= thread_time_free_readings() || is_free)
        return;
    own_time_us = thread_time_us() + COST_OF_A_READING_US;
    /* Live, such a loop must not end sooner than it would in real time. */
    while (page->is_live && preload_real_time_us(CLOCK_MONOTONIC) <
                                page->real_origin_us + thread_time_start_us() + own_time_us)
        continue;
}

bool thread_time_origin(clockid_t clock, int64_t *origin_us)
{
    const struct shared_page *const page = preload_page();

    switch (clock) {
    case CLOCK_REALTIME:
    case CLOCK_REALTIME_COARSE:
    case CLOCK_REALTIME_ALARM:
    case CLOCK_TAI:
        *origin_us = page->wall_origin_us + process_offset_us;
        return preload_is_virtual();
    case CLOCK_MONOTONIC:
    case CLOCK_MONOTONIC_RAW:
    case CLOCK_MONOTONIC_COARSE:
    case CLOCK_BOOTTIME:
    case CLOCK_BOOTTIME_ALARM:
        *origin_us = page->monotonic_origin_us + process_offset_us;
        return preload_is_virtual();
    case CLOCK_PROCESS_CPUTIME_ID:
    case CLOCK_THREAD_CPUTIME_ID:
        /* As if it were always busy: budgets are measured with clock(3) too. */
        *origin_us = 0;
        return preload_is_virtual();
    default:
        return false;
    }
}

bool timespec_is_valid(const struct timespec *time)
{
    return time != NULL && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND * 1000;
}

int64_t timespec_us(const struct timespec *time)
{
    return time->tv_sec > LONGEST_SECONDS
               ? NEVER
               : (int64_t)time->tv_sec * SECOND + (time->tv_nsec + 999) / 1000;
}

int64_t thread_time_after(const struct timespec *duration)
{
    return timespec_us(duration) == NEVER ? NEVER : thread_time_us() + timespec_us(duration);
}

struct timespec thread_time_monotonic(int64_t time_us)
{
    return clock_timespec(preload_page()->monotonic_origin_us + process_offset_us + time_us);
}

int64_t thread_time_at(clockid_t clock, const struct timespec *time)
{
    int64_t origin_us = 0;

    thread_time_origin(clock, &origin_us);
    return timespec_us(time) == NEVER ? NEVER : timespec_us(time) - origin_us;
}

struct timespec thread_time_until(int64_t deadline_us)
{
    return clock_timespec(clock_later(deadline_us - thread_time_us(), 0));
}
