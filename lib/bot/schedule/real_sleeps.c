#include "lib/bot/schedule/real_sleeps.h"

#include <sys/syscall.h>

#include "lib/util/clock.h"

enum { SLEEPS_OF_A_POLLING_LOOP = 3 };

static const int64_t LONGEST_SLEEP_BESIDE_A_READER_US = SECOND;

/* What /proc shows of a blocked thread: a system call's number and first arguments. */
struct call {
    long number;
    unsigned long arguments[4];
};

static bool is_poll(const struct call *call)
{
#ifdef SYS_poll
    if (call->number == SYS_poll)
        return true;
#endif
    return call->number == SYS_ppoll;
}

static bool is_select(const struct call *call)
{
#ifdef SYS_select
    if (call->number == SYS_select)
        return true;
#endif
    return call->number == SYS_pselect6;
}

static enum blockage classify(const struct call *call, const struct blocked_thread *blocked_thread)
{
    const long number = call->number;

    if (number == SYS_wait4 || number == SYS_waitid)
        return BLOCKED_ON_NOTHING_OF_NOTE;
    if (number == SYS_nanosleep || number == SYS_clock_nanosleep ||
        (is_select(call) && call->arguments[0] == 0) || (is_poll(call) && call->arguments[1] == 0))
        return BLOCKED_ON_TIME;
    /* A JVM sleeps this way. So do idle pools, but those never block in a read. */
    if (number == SYS_futex && call->arguments[3] != 0 && blocked_thread->reads)
        return BLOCKED_ON_TIME;
    if (number == SYS_read || number == SYS_recvfrom || number == SYS_recvmsg || is_poll(call))
        return BLOCKED_IN_READ;
    return BLOCKED_ON_INPUT;
}

bool blocked_thread_study(struct blocked_thread *blocked_thread, struct thread_id id)
{
    char text[256];
    char *rest = NULL;

    process_tree_read_once(id, "syscall", text, sizeof text);
    if (strncmp(text, "running", strlen("running")) == 0)
        return false;
    struct call call = {.number = strtol(text, &rest, 10)};
    const bool is_known = rest != text;
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++)
        call.arguments[i] = strtoul(rest, &rest, 16);
    blocked_thread->reads_standard_input =
        is_known && ((call.number == SYS_read && call.arguments[0] == 0) ||
                     (is_select(&call) && call.arguments[0] == 1));
    /* Where the kernel will not say, the thread counts as waiting for input. */
    blocked_thread->blockage = is_known ? classify(&call, blocked_thread) : BLOCKED_ON_INPUT;
    if (blocked_thread->blockage == BLOCKED_ON_TIME && blocked_thread->sleeps++ == 0)
        blocked_thread->first_sleep_us = clock_monotonic_us();
    return true;
}

bool thread_is_in_futex(struct thread_id id)
{
    char text[32];

    process_tree_read_once(id, "syscall", text, sizeof text);
    return strtol(text, NULL, 10) == SYS_futex;
}

bool blocked_thread_waits_for_input(const struct blocked_thread *blocked_thread)
{
    return blocked_thread->blockage == BLOCKED_IN_READ ||
           blocked_thread->blockage == BLOCKED_ON_INPUT;
}

bool blocked_thread_is_in_slow_tick(struct blocked_thread *blocked_thread, bool has_reader)
{
    if (blocked_thread->blockage != BLOCKED_ON_TIME ||
        (has_reader && !blocked_thread->waits_for_input))
        return false;
    if (has_reader)
        blocked_thread->is_periodic |= clock_monotonic_us() - blocked_thread->first_sleep_us >
                                       LONGEST_SLEEP_BESIDE_A_READER_US;
    else
        blocked_thread->is_periodic |=
            !blocked_thread->waits_for_input && blocked_thread->sleeps > SLEEPS_OF_A_POLLING_LOOP;
    return !blocked_thread->is_periodic;
}

void blocked_thread_note_idle(struct blocked_thread *blocked_thread)
{
    blocked_thread->sleeps = 0;
    blocked_thread->reads |= blocked_thread->blockage == BLOCKED_IN_READ;
    if (blocked_thread_waits_for_input(blocked_thread)) {
        blocked_thread->waits_for_input = true;
        blocked_thread->is_periodic = false;
    }
}
