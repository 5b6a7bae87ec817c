/* The calls that make and set interval timers. */
#include <errno.h>
#include <poll.h>
#include <sched.h>
#include <sys/eventfd.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "lib/preload/interval_timers.h"
#include "lib/preload/preload.h"
#include "lib/preload/thread_time.h"
#include "lib/util/clock.h"

static bool is_valid(const struct itimerspec *setting)
{
    return setting != NULL && timespec_is_valid(&setting->it_value) &&
           timespec_is_valid(&setting->it_interval);
}

static bool is_virtual_clock(clockid_t clock)
{
    int64_t origin_us = 0;

    return preload_is_virtual() && thread_time_origin(clock, &origin_us) &&
           clock != CLOCK_PROCESS_CPUTIME_ID && clock != CLOCK_THREAD_CPUTIME_ID;
}

static void count_on_descriptor(intptr_t fd, uint64_t expirations)
{
    eventfd_write((int)fd, expirations);
}

/* An eventfd stands in: it is read and polled in the same way. */
EXPORT int timerfd_create(clockid_t clock, int flags)
{
    FIND_REAL(timerfd_create);
    const int fd = is_virtual_clock(clock) ? eventfd(0, flags) : -1;

    if (fd < 0)
        return real(clock, flags);
    if (interval_timer_add((struct timer_name){TIMER_DESCRIPTOR, fd}, clock, count_on_descriptor))
        return fd;
    close(fd);
    errno = EMFILE;
    return -1;
}

EXPORT int timerfd_settime(int fd, int flags, const struct itimerspec *setting,
                           struct itimerspec *old)
{
    FIND_REAL(timerfd_settime);
    const struct timer_name name = {TIMER_DESCRIPTOR, fd};
    const bool is_absolute = flags & TFD_TIMER_ABSTIME;
    eventfd_t unread = 0;

    if (is_valid(setting) && interval_timer_set(name, is_absolute, setting, old)) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 1)
            eventfd_read(fd, &unread);
        return 0;
    }
    return real(fd, flags, setting, old);
}

EXPORT int timerfd_gettime(int fd, struct itimerspec *setting)
{
    FIND_REAL(timerfd_gettime);

    return interval_timer_set((struct timer_name){TIMER_DESCRIPTOR, fd}, false, NULL, setting)
               ? 0
               : real(fd, setting);
}

static int real_timer_gettime(timer_t timer, struct itimerspec *setting)
{
    FIND_REAL(timer_gettime);

    return real(timer, setting);
}

/* The real timer knows how to notify, so it is made to expire now. */
static void expire_posix_timer(intptr_t id, uint64_t expirations)
{
    FIND_REAL(timer_settime);
    struct itimerspec setting = {.it_value.tv_nsec = 1};
    timer_t timer = NULL;

    (void)expirations;
    memcpy((void *)&timer, &id, sizeof id);
    real(timer, 0, &setting, NULL);
    while (real_timer_gettime(timer, &setting) == 0 && setting.it_value.tv_nsec > 0)
        sched_yield();
}

EXPORT int timer_create(clockid_t clock, struct sigevent *restrict event, timer_t *restrict timer)
{
    FIND_REAL(timer_create);
    const int result = real(clock, event, timer);

    if (result != 0 || !is_virtual_clock(clock) ||
        interval_timer_add((struct timer_name){TIMER_POSIX, (intptr_t)*timer}, clock,
                           expire_posix_timer))
        return result;
    timer_delete(*timer);
    errno = EAGAIN;
    return -1;
}

EXPORT int timer_delete(timer_t timer)
{
    FIND_REAL(timer_delete);

    interval_timer_remove((struct timer_name){TIMER_POSIX, (intptr_t)timer});
    return real(timer);
}

EXPORT int timer_settime(timer_t timer, int flags, const struct itimerspec *restrict setting,
                         struct itimerspec *restrict old)
{
    FIND_REAL(timer_settime);
    const struct timer_name name = {TIMER_POSIX, (intptr_t)timer};

    return is_valid(setting) && interval_timer_set(name, flags & TIMER_ABSTIME, setting, old)
               ? 0
               : real(timer, flags, setting, old);
}

EXPORT int timer_gettime(timer_t timer, struct itimerspec *setting)
{
    return interval_timer_set((struct timer_name){TIMER_POSIX, (intptr_t)timer}, false, NULL,
                              setting)
               ? 0
               : real_timer_gettime(timer, setting);
}

static void raise_alarm(intptr_t id, uint64_t expirations)
{
    (void)id, (void)expirations;
    kill(getpid(), SIGALRM);
}

static struct timespec timespec_of(struct timeval time)
{
    return (struct timespec){time.tv_sec, time.tv_usec * 1000};
}

static struct timeval timeval_of(struct timespec time)
{
    return (struct timeval){time.tv_sec, time.tv_nsec / 1000};
}

/* False if it is left to the kernel. `value` can be NULL, to ask only. */
static bool set_alarm(int which, const struct itimerval *value, struct itimerval *old)
{
    const struct timer_name name = {TIMER_ALARM, 0};
    struct itimerspec setting = {0};
    struct itimerspec before = {0};

    if (value != NULL)
        setting =
            (struct itimerspec){timespec_of(value->it_interval), timespec_of(value->it_value)};
    if (which != ITIMER_REAL || !preload_is_virtual() || !is_valid(&setting) ||
        !interval_timer_add(name, CLOCK_MONOTONIC, raise_alarm))
        return false;
    interval_timer_set(name, false, value != NULL ? &setting : NULL, &before);
    if (old != NULL)
        *old = (struct itimerval){timeval_of(before.it_interval), timeval_of(before.it_value)};
    return true;
}

EXPORT int setitimer(__itimer_which_t which, const struct itimerval *restrict value,
                     struct itimerval *restrict old)
{
    FIND_REAL(setitimer);

    return set_alarm((int)which, value, old) ? 0 : real(which, value, old);
}

EXPORT int getitimer(__itimer_which_t which, struct itimerval *value)
{
    FIND_REAL(getitimer);

    return set_alarm((int)which, NULL, value) ? 0 : real(which, value);
}

EXPORT unsigned int alarm(unsigned int seconds)
{
    struct itimerval old = {0};

    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_sec = seconds}, &old);
    return (unsigned int)old.it_value.tv_sec + (old.it_value.tv_usec > 0);
}

EXPORT useconds_t ualarm(useconds_t first_us, useconds_t interval_us)
{
    const struct itimerval value = {timeval_of(clock_timespec(interval_us)),
                                    timeval_of(clock_timespec(first_us))};
    struct itimerval old = {0};

    setitimer(ITIMER_REAL, &value, &old);
    return (useconds_t)(old.it_value.tv_sec * SECOND + old.it_value.tv_usec);
}
