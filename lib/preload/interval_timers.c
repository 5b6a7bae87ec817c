#include "lib/preload/interval_timers.h"

#include <pthread.h>

#include "lib/preload/preload.h"
#include "lib/preload/thread_time.h"
#include "lib/util/clock.h"

enum { MOST_TIMERS = 256 };

struct timer {
    struct timer_name name;
    clockid_t clock;
    timer_action action;
    int64_t deadline_us;
    int64_t interval_us;
};

static struct timers {
    pthread_mutex_t lock; /* of everything here */
    pthread_cond_t changed;
    bool has_thread;
    _Atomic size_t used;
    struct timer all[MOST_TIMERS];
} timers = {PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

/* Signals are held back meanwhile, since handlers may set alarms and close descriptors. */
static sigset_t lock(void)
{
    sigset_t all;
    sigset_t before;

    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&timers.lock);
    return before;
}

static void unlock(const sigset_t *mask)
{
    pthread_mutex_unlock(&timers.lock);
    pthread_sigmask(SIG_SETMASK, mask, NULL);
}

static struct timer *find(struct timer_name name)
{
    for (size_t i = 0; i < timers.used; i++)
        if (timers.all[i].name.kind == name.kind && timers.all[i].name.id == name.id)
            return &timers.all[i];
    return NULL;
}

static void set_off(struct timer *timer)
{
    const int64_t count = timer->interval_us > 0
                              ? 1 + (thread_time_us() - timer->deadline_us) / timer->interval_us
                              : 1;

    timer->deadline_us =
        timer->interval_us > 0 ? timer->deadline_us + count * timer->interval_us : NEVER;
    timer->action(timer->name.id, (uint64_t)count);
}

static void *run_timers(void *unused)
{
    for (pthread_mutex_lock(&timers.lock);;) {
        struct timer *first = &timers.all[0];

        for (size_t i = 1; i < timers.used; i++)
            if (timers.all[i].deadline_us < first->deadline_us)
                first = &timers.all[i];
        if (first->deadline_us == NEVER) {
            pthread_cond_wait(&timers.changed, &timers.lock);
            continue;
        }
        const struct timespec deadline = thread_time_monotonic(first->deadline_us);
        /* Also for one that is due, so that each goes off in a step of its own. */
        if (pthread_cond_clockwait(&timers.changed, &timers.lock, CLOCK_MONOTONIC, &deadline) !=
                0 &&
            first->deadline_us <= thread_time_us())
            set_off(first);
    }
    return unused;
}

/* A child inherits no timers, and not our thread. */
static void forget_timers(void)
{
    timers = (struct timers){PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
}

bool interval_timer_add(struct timer_name name, clockid_t clock, timer_action action)
{
    const sigset_t mask = lock();
    struct timer *timer = find(name);

    if (timer == NULL) {
        timer = find((struct timer_name){TIMER_UNUSED, 0});
        if (timer == NULL && timers.used < MOST_TIMERS)
            timer = &timers.all[timers.used++];
        if (timer != NULL)
            *timer = (struct timer){name, clock, action, NEVER, 0};
    }
    unlock(&mask);
    return timer != NULL;
}

void interval_timer_remove(struct timer_name name)
{
    if (timers.used == 0)
        return;
    const sigset_t mask = lock();
    struct timer *const timer = find(name);

    if (timer != NULL)
        *timer = (struct timer){.deadline_us = NEVER};
    unlock(&mask);
}

static void arm(struct timer *timer, bool is_absolute, const struct itimerspec *setting)
{
    const int64_t interval_us = timespec_us(&setting->it_interval);
    pthread_t thread;

    timer->interval_us = interval_us != NEVER ? interval_us : 0;
    timer->deadline_us = is_absolute
                             ? clock_later(thread_time_at(timer->clock, &setting->it_value), 0)
                             : thread_time_after(&setting->it_value);
    if (timespec_us(&setting->it_value) == 0)
        timer->deadline_us = NEVER;
    if (!timers.has_thread && timer->deadline_us != NEVER) {
        pthread_atfork(NULL, NULL, forget_timers);
        timers.has_thread = pthread_create(&thread, NULL, run_timers, NULL) == 0;
    }
    pthread_cond_signal(&timers.changed);
}

bool interval_timer_set(struct timer_name name, bool is_absolute, const struct itimerspec *setting,
                        struct itimerspec *old)
{
    const sigset_t mask = lock();
    struct timer *const timer = find(name);
    struct itimerspec before = {0};

    if (timer != NULL && timer->deadline_us != NEVER)
        before = (struct itimerspec){clock_timespec(timer->interval_us),
                                     thread_time_until(timer->deadline_us)};
    if (timer != NULL && setting != NULL)
        arm(timer, is_absolute, setting);
    if (timer != NULL && old != NULL)
        *old = before;
    unlock(&mask);
    return timer != NULL;
}
