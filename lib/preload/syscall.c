/* The clocks, waits and random bytes that runtimes ask for by number, such as futexes. */
#include <errno.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <sys/epoll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "lib/preload/calls.h"
#include "lib/preload/clocks.h"
#include "lib/preload/random.h"
#include "lib/preload/thread_time.h"
#include "lib/preload/wait.h"
#include "lib/util/clock.h"

enum { ARGUMENTS = 6 };

union word {
    long number;
    void *pointer;
};

static long real_syscall(long number, const union word *words)
{
    FIND_REAL(syscall);

    return real(number, words[0].number, words[1].number, words[2].number, words[3].number,
                words[4].number, words[5].number);
}

static long futex(union word *words)
{
    enum { OPERATION = 1, TIMEOUT = 3, BITS = 5 };
    const int operation = (int)words[OPERATION].number;
    const struct timespec *deadline = words[TIMEOUT].pointer;
    struct timespec absolute;
    struct wait wait;

    if ((operation & FUTEX_CMD_MASK) == FUTEX_WAIT && timespec_is_valid(deadline) &&
        timespec_us(deadline) != NEVER) {
        calls_note_relative_wait();
        absolute = thread_time_monotonic(thread_time_after(deadline));
        deadline = &absolute;
        words[OPERATION].number = FUTEX_WAIT_BITSET | (operation & FUTEX_PRIVATE_FLAG);
        words[BITS].number = FUTEX_BITSET_MATCH_ANY;
    } else if ((operation & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET) {
        return real_syscall(SYS_futex, words);
    }
    const clockid_t clock =
        words[OPERATION].number & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
    words[TIMEOUT].pointer = (void *)calls_begin_timed_wait(&wait, clock, deadline, NULL);
    const long result = real_syscall(SYS_futex, words);
    if (wait_end(&wait) && result < 0 && errno == EINTR)
        errno = ETIMEDOUT;
    return result;
}

static long sleep_by_number(clockid_t clock, int flags, const union word *times)
{
    const int cause = clock_nanosleep(clock, flags, times[0].pointer, times[1].pointer);

    if (cause != 0)
        errno = cause;
    return cause != 0 ? -1 : 0;
}

static long call_in_virtual_time(long number, union word *words, const void *caller)
{
    switch (number) {
    case SYS_clock_gettime:
        return clocks_read((clockid_t)words[0].number, caller, words[1].pointer)
                   ? 0
                   : real_syscall(number, words);
    case SYS_futex:
        return futex(words);
    case SYS_nanosleep:
        return sleep_by_number(CLOCK_MONOTONIC, 0, words);
    case SYS_clock_nanosleep:
        return sleep_by_number((clockid_t)words[0].number, (int)words[1].number, words + 2);
    case SYS_epoll_pwait:
        /* The kernel's signal set is shorter than glibc's, so a call with one stays real. */
        return words[4].pointer != NULL ? real_syscall(number, words)
                                        : epoll_wait((int)words[0].number, words[1].pointer,
                                                     (int)words[2].number, (int)words[3].number);
    default:
        return real_syscall(number, words);
    }
}

EXPORT long syscall(long number, ...)
{
    union word words[ARGUMENTS];
    va_list arguments;

    va_start(arguments, number);
    for (size_t i = 0; i < ARGUMENTS; i++)
        words[i].number = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_getrandom && random_fill(words[0].pointer, (size_t)words[1].number, CALLER))
        return words[1].number;
    return preload_is_virtual() ? call_in_virtual_time(number, words, CALLER)
                                : real_syscall(number, words);
}
