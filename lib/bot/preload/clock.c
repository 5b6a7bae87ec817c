/*
 * The wall clock shows the tape's time. Monotonic clocks stay real, so that timeouts still pass.
 * A wait until a wall-clock time becomes a real wait of the same length.
 */
#include <pthread.h>
#include <semaphore.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <time.h>

#include "lib/bot/preload/preload.h"
#include "lib/util/clock.h"

/* A deadline outside 2001 to 5000 is of a monotonic clock, or means "never". */
static const time_t EARLIEST_WALL_SECONDS = 1000000000;
static const int64_t LATEST_WALL_SECONDS = 100000000000;

static int real_clock_gettime(clockid_t clock, struct timespec *now)
{
    FIND_REAL(clock_gettime);

    return real(clock, now);
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *now)
{
    /* Allocators read the monotonic clock under their lock, where mapping a page would deadlock. */
    if ((clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE) || !preload_page()->sets_clock)
        return real_clock_gettime(clock, now);
    *now = clock_timespec(preload_page()->unix_us);
    return 0;
}

static struct timespec wall_clock(void)
{
    struct timespec now;

    clock_gettime(CLOCK_REALTIME, &now);
    return now;
}

EXPORT int gettimeofday(struct timeval *restrict now, void *restrict zone)
{
    FIND_REAL(gettimeofday);
    const struct timespec wall = wall_clock();
    /* glibc declares that it is never NULL, and yet accepts that. */
    struct timeval *const volatile result = now;

    if (zone != NULL)
        real(&(struct timeval){0}, zone);
    if (result != NULL)
        *result = (struct timeval){.tv_sec = wall.tv_sec, .tv_usec = wall.tv_nsec / 1000};
    return 0;
}

EXPORT time_t time(time_t *now)
{
    const time_t seconds = wall_clock().tv_sec;

    if (now != NULL)
        *now = seconds;
    return seconds;
}

EXPORT int timespec_get(struct timespec *now, int base)
{
    FIND_REAL(timespec_get);

    if (base != TIME_UTC)
        return real(now, base);
    *now = wall_clock();
    return base;
}

static int64_t microseconds(struct timespec moment)
{
    return (int64_t)moment.tv_sec * SECOND + moment.tv_nsec / 1000;
}

static struct timespec real_deadline(const struct timespec *deadline)
{
    const struct shared_page *const page = preload_page();
    struct timespec now;

    if (!page->sets_clock || deadline->tv_sec < EARLIEST_WALL_SECONDS ||
        deadline->tv_sec > LATEST_WALL_SECONDS || deadline->tv_nsec < 0 ||
        deadline->tv_nsec >= SECOND * 1000)
        return *deadline;
    real_clock_gettime(CLOCK_REALTIME, &now);
    return clock_timespec(microseconds(now) +
                          clock_later(microseconds(*deadline) - page->unix_us, 0));
}

/* Defines a function whose parameter `deadline` reaches the real one as `shifted`. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SHIFT_DEADLINE(name, parameters, arguments)                                                \
    EXPORT int name parameters                                                                     \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        const struct timespec shifted = real_deadline(deadline);                                   \
        return real arguments;                                                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

#define DEADLINE const struct timespec *deadline

/* clang-format off */
SHIFT_DEADLINE(pthread_cond_timedwait, (pthread_cond_t *c, pthread_mutex_t *m, DEADLINE),
               (c, m, &shifted))
SHIFT_DEADLINE(pthread_cond_clockwait,
               (pthread_cond_t *c, pthread_mutex_t *m, clockid_t clock, DEADLINE),
               (c, m, clock, &shifted))
SHIFT_DEADLINE(pthread_mutex_timedlock, (pthread_mutex_t *m, DEADLINE), (m, &shifted))
SHIFT_DEADLINE(pthread_mutex_clocklock, (pthread_mutex_t *m, clockid_t clock, DEADLINE),
               (m, clock, &shifted))
SHIFT_DEADLINE(pthread_rwlock_timedrdlock, (pthread_rwlock_t *l, DEADLINE), (l, &shifted))
SHIFT_DEADLINE(pthread_rwlock_timedwrlock, (pthread_rwlock_t *l, DEADLINE), (l, &shifted))
SHIFT_DEADLINE(sem_timedwait, (sem_t *s, DEADLINE), (s, &shifted))
SHIFT_DEADLINE(sem_clockwait, (sem_t *s, clockid_t clock, DEADLINE), (s, clock, &shifted))
SHIFT_DEADLINE(cnd_timedwait, (cnd_t *c, mtx_t *m, DEADLINE), (c, m, &shifted))
SHIFT_DEADLINE(mtx_timedlock, (mtx_t *m, DEADLINE), (m, &shifted))
SHIFT_DEADLINE(clock_nanosleep, (clockid_t clock, int flags, DEADLINE, struct timespec *left),
               (clock, flags, flags & TIMER_ABSTIME ? &shifted : deadline, left))
/* clang-format on */

EXPORT int timerfd_settime(int fd, int flags, const struct itimerspec *timer,
                           struct itimerspec *old)
{
    FIND_REAL(timerfd_settime);
    struct itimerspec shifted = *timer;

    if (flags & TFD_TIMER_ABSTIME)
        shifted.it_value = real_deadline(&timer->it_value);
    return real(fd, flags, &shifted, old);
}
