/* Waits that take a deadline: condition variables, locks, semaphores, joins and message queues. */
#include <errno.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

#include "lib/preload/calls.h"
#include "lib/preload/wait.h"

#define DEADLINE const struct timespec *deadline

/* NOLINTBEGIN(bugprone-macro-parentheses) */
/* Defines a function whose `deadline` reaches the real one as `until`. */
#define WRAP_AS(type, name, parameters, arguments, clock, condition)                               \
    EXPORT type name parameters                                                                    \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        struct wait wait;                                                                          \
        const struct timespec *const until =                                                       \
            calls_begin_timed_wait(&wait, clock, deadline, condition);                             \
        const type result = real arguments;                                                        \
                                                                                                   \
        if (wait_end(&wait) && result < 0 && errno == EINTR)                                       \
            errno = ETIMEDOUT;                                                                     \
        return result;                                                                             \
    }
#define WRAP(name, parameters, arguments, clock)                                                   \
    WRAP_AS(int, name, parameters, arguments, clock, NULL)

#define WRAP_SIGNAL(name)                                                                          \
    EXPORT int name(pthread_cond_t *condition)                                                     \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
        const int result = real(condition);                                                        \
                                                                                                   \
        wait_note_signal(condition);                                                               \
        return result;                                                                             \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/*
 * No function tells which clock a condition variable uses. But the bot's monotonic clock stays far
 * below any date since 2001, so the deadline does.
 */
static clockid_t clock_of(const struct timespec *deadline)
{
    return deadline->tv_sec < 1000000000 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

/* clang-format off */
WRAP_AS(int, pthread_cond_timedwait, (pthread_cond_t *c, pthread_mutex_t *m, DEADLINE),
        (c, m, until), clock_of(deadline), c)
WRAP_AS(int, pthread_cond_clockwait,
        (pthread_cond_t *c, pthread_mutex_t *m, clockid_t clock, DEADLINE),
        (c, m, clock, until), clock, c)
WRAP(pthread_mutex_timedlock, (pthread_mutex_t *m, DEADLINE), (m, until), CLOCK_REALTIME)
WRAP(pthread_mutex_clocklock, (pthread_mutex_t *m, clockid_t clock, DEADLINE),
     (m, clock, until), clock)
WRAP(pthread_rwlock_timedrdlock, (pthread_rwlock_t *l, DEADLINE), (l, until), CLOCK_REALTIME)
WRAP(pthread_rwlock_timedwrlock, (pthread_rwlock_t *l, DEADLINE), (l, until), CLOCK_REALTIME)
WRAP(pthread_rwlock_clockrdlock, (pthread_rwlock_t *l, clockid_t clock, DEADLINE),
     (l, clock, until), clock)
WRAP(pthread_rwlock_clockwrlock, (pthread_rwlock_t *l, clockid_t clock, DEADLINE),
     (l, clock, until), clock)
WRAP(pthread_timedjoin_np, (pthread_t t, void **value, DEADLINE), (t, value, until),
     CLOCK_REALTIME)
WRAP(pthread_clockjoin_np, (pthread_t t, void **value, clockid_t clock, DEADLINE),
     (t, value, clock, until), clock)
WRAP(sem_timedwait, (sem_t *s, DEADLINE), (s, until), CLOCK_REALTIME)
WRAP(sem_clockwait, (sem_t *s, clockid_t clock, DEADLINE), (s, clock, until), clock)
WRAP(cnd_timedwait, (cnd_t *c, mtx_t *m, DEADLINE), (c, m, until), CLOCK_REALTIME)
WRAP(mtx_timedlock, (mtx_t *m, DEADLINE), (m, until), CLOCK_REALTIME)
WRAP(mq_timedsend, (mqd_t q, const char *text, size_t size, unsigned int rank, DEADLINE),
     (q, text, size, rank, until), CLOCK_REALTIME)
WRAP_AS(ssize_t, mq_timedreceive, (mqd_t q, char *text, size_t size, unsigned int *rank, DEADLINE),
        (q, text, size, rank, until), CLOCK_REALTIME, NULL)

WRAP_SIGNAL(pthread_cond_signal)
WRAP_SIGNAL(pthread_cond_broadcast)
/* clang-format on */

EXPORT int pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex)
{
    FIND_REAL(pthread_cond_wait);
    struct wait wait;

    wait_begin_on_condition(&wait, condition);
    const int result = real(condition, mutex);
    wait_end(&wait);
    return result;
}
