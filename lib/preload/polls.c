/* Waits for descriptors and for signals. One with no timeout, or a timeout of 0, stays as it is. */
#include <errno.h>
#include <poll.h>
#include <sys/epoll.h>
#include <sys/select.h>

#include "lib/preload/calls.h"
#include "lib/preload/thread_time.h"
#include "lib/preload/wait.h"
#include "lib/util/clock.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): _FORTIFY_SOURCE's names */
int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t capacity);
int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                const sigset_t *mask, size_t capacity);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static bool is_timed(const struct timespec *timeout)
{
    return preload_is_virtual() && timespec_is_valid(timeout) && timespec_us(timeout) > 0;
}

static bool begin(struct wait *wait, const struct timespec *timeout, const sigset_t *own_mask,
                  sigset_t *mask)
{
    calls_note(CALL_POLL);
    return is_timed(timeout) && wait_begin_masked(wait, thread_time_after(timeout), own_mask, mask);
}

/* What the call returns: 0 where it was the deadline that interrupted it. */
static int end(struct wait *wait, int result)
{
    return wait_end(wait) && result < 0 && errno == EINTR ? 0 : result;
}

EXPORT int ppoll(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                 const sigset_t *own_mask)
{
    FIND_REAL(ppoll);
    struct wait wait;
    sigset_t mask;

    if (!begin(&wait, timeout, own_mask, &mask))
        return real(fds, count, timeout, own_mask);
    return end(&wait, real(fds, count, NULL, &mask));
}

EXPORT int poll(struct pollfd *fds, nfds_t count, int timeout_ms)
{
    FIND_REAL(poll);
    const struct timespec timeout = clock_timespec(timeout_ms * MILLISECOND);

    if (is_timed(&timeout))
        return ppoll(fds, count, &timeout, NULL);
    calls_note(CALL_POLL);
    return real(fds, count, timeout_ms);
}

EXPORT int __poll_chk(struct pollfd *fds, nfds_t count, int timeout_ms, size_t capacity)
{
    FIND_REAL(__poll_chk);

    return count > capacity / sizeof *fds ? real(fds, count, timeout_ms, capacity)
                                          : poll(fds, count, timeout_ms);
}

EXPORT int __ppoll_chk(struct pollfd *fds, nfds_t count, const struct timespec *timeout,
                       const sigset_t *mask, size_t capacity)
{
    FIND_REAL(__ppoll_chk);

    return count > capacity / sizeof *fds ? real(fds, count, timeout, mask, capacity)
                                          : ppoll(fds, count, timeout, mask);
}

/* An interrupted select leaves the sets as they were given. Only `count` bits need be there. */
static void clear_set(fd_set *set, int count)
{
    if (set != NULL)
        memset(set, 0, (size_t)(count + NFDBITS - 1) / NFDBITS * sizeof(fd_mask));
}

EXPORT int pselect(int count, fd_set *restrict readable, fd_set *restrict writable,
                   fd_set *restrict urgent, const struct timespec *restrict timeout,
                   const sigset_t *restrict own_mask)
{
    FIND_REAL(pselect);
    struct wait wait;
    sigset_t mask;

    if (!begin(&wait, timeout, own_mask, &mask))
        return real(count, readable, writable, urgent, timeout, own_mask);
    const int result = end(&wait, real(count, readable, writable, urgent, NULL, &mask));
    if (result == 0) {
        clear_set(readable, count);
        clear_set(writable, count);
        clear_set(urgent, count);
    }
    return result;
}

EXPORT int select(int count, fd_set *restrict readable, fd_set *restrict writable,
                  fd_set *restrict urgent, struct timeval *restrict timeout)
{
    FIND_REAL(select);

    const struct timeval given = timeout != NULL ? *timeout : (struct timeval){0};
    const struct timespec duration = {given.tv_sec + given.tv_usec / SECOND,
                                      given.tv_usec % SECOND * 1000};

    if (timeout == NULL || !is_timed(&duration)) {
        calls_note(CALL_POLL);
        return real(count, readable, writable, urgent, timeout);
    }
    const int64_t deadline_us = thread_time_after(&duration);
    const int result = pselect(count, readable, writable, urgent, &duration, NULL);
    const struct timespec left = thread_time_until(deadline_us);
    *timeout = (struct timeval){left.tv_sec, left.tv_nsec / 1000};
    return result;
}

static int real_epoll_pwait(int fd, struct epoll_event *events, int capacity, int timeout_ms,
                            const sigset_t *mask)
{
    FIND_REAL(epoll_pwait);

    return real(fd, events, capacity, timeout_ms, mask);
}

EXPORT int epoll_pwait(int fd, struct epoll_event *events, int capacity, int timeout_ms,
                       const sigset_t *own_mask)
{
    const struct timespec timeout = clock_timespec(timeout_ms * MILLISECOND);
    struct wait wait;
    sigset_t mask;

    if (!begin(&wait, &timeout, own_mask, &mask))
        return real_epoll_pwait(fd, events, capacity, timeout_ms, own_mask);
    return end(&wait, real_epoll_pwait(fd, events, capacity, -1, &mask));
}

EXPORT int epoll_wait(int fd, struct epoll_event *events, int capacity, int timeout_ms)
{
    return epoll_pwait(fd, events, capacity, timeout_ms, NULL);
}

#if __GLIBC_PREREQ(2, 35)
EXPORT int epoll_pwait2(int fd, struct epoll_event *events, int capacity,
                        const struct timespec *timeout, const sigset_t *own_mask)
{
    FIND_REAL(epoll_pwait2);
    struct wait wait;
    sigset_t mask;

    if (!begin(&wait, timeout, own_mask, &mask))
        return real(fd, events, capacity, timeout, own_mask);
    return end(&wait, real_epoll_pwait(fd, events, capacity, -1, &mask));
}
#endif

EXPORT int sigtimedwait(const sigset_t *restrict wanted, siginfo_t *restrict info,
                        const struct timespec *restrict timeout)
{
    FIND_REAL(sigtimedwait);
    sigset_t with_wake = *wanted;
    struct wait wait;
    sigset_t unused;

    if (!begin(&wait, timeout, NULL, &unused))
        return real(wanted, info, timeout);
    sigaddset(&with_wake, WAKE_SIGNAL);
    const int result = real(&with_wake, info, NULL);
    if (!wait_end(&wait) || result != WAKE_SIGNAL)
        return result;
    errno = EAGAIN;
    return -1;
}
