#include "lib/preload/calls.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/preload/call_counts.h"
#include "lib/preload/dotnet.h"
#include "lib/preload/jvm.h"
#include "lib/preload/jvm_agent.h"
#include "lib/preload/python.h"
#include "lib/preload/thread_time.h"

static THREAD_LOCAL struct timing counts = {.since_us = -1};
static THREAD_LOCAL int64_t last_reading_us;
static THREAD_LOCAL bool is_deadline_relative; /* it is reckoned from `last_reading_us` */

static bool has_timings(void)
{
    const struct shared_page *const page = preload_page();

    return page->has_virtual_time && (page->is_live || page->timing_count > 0);
}

static bool count_call(enum call_kind kind)
{
    if (!has_timings() || jvm_agent_is_inner_thread() || dotnet_is_inner_thread())
        return false;
    const int saved_errno = errno;
    const bool is_timed =
        preload_page()->is_live ? timings_record(&counts, kind) : timings_follow(&counts, kind);
    errno = saved_errno;
    return is_timed;
}

void calls_note(enum call_kind kind)
{
    count_call(kind);
}

/* Runtimes use pipes and other sockets among their own threads, as often as chance has it. */
void calls_note_transfer(int fd, const void *caller)
{
    struct stat status;

    if (!has_timings() || jvm_has_code_at(caller) || fstat(fd, &status) != 0)
        return;
    if (S_ISSOCK(status.st_mode) && shared_page_has_game_socket(preload_page(), status.st_ino))
        count_call(CALL_GAME);
    else if (S_ISREG(status.st_mode) || fd == STDOUT_FILENO || fd == STDERR_FILENO)
        count_call(CALL_FILE);
}

int64_t calls_read_clock(const void *caller)
{
    if (dotnet_is_inner_thread())
        thread_time_run_ahead(thread_time_us() + 1);
    else if (caller != NULL)
        thread_time_count_reading(caller, count_call(CALL_CLOCK));
    is_deadline_relative = caller == NULL;
    return last_reading_us = thread_time_us();
}

void calls_note_relative_wait(void)
{
    calls_read_clock(NULL);
}

const struct timespec *calls_begin_timed_wait(struct wait *wait, clockid_t clock,
                                              const struct timespec *deadline,
                                              const void *condition)
{
    const struct shared_page *const page = preload_page();

    *wait = (struct wait){0};
    if (!preload_is_virtual() || !timespec_is_valid(deadline) || timespec_us(deadline) == NEVER)
        return deadline;
    int64_t deadline_us = thread_time_at(clock, deadline);
    if (python_is_interpreter_lock(condition)) {
        /* Only a race brings a thread here, so neither this nor the reading before it counts. */
        counts.calls[CALL_CLOCK] -= counts.calls[CALL_CLOCK] > 0;
        /* A replay has no such wait, since there the lock's holder is paused. So it takes no time.
         */
        if (page->overlap_count > 0)
            return wait_begin_working_until(wait, clock, deadline_us);
        return wait_begin_for_interpreter_lock(wait, clock, deadline_us, condition);
    }
    if (count_call(CALL_TIMED_WAIT) && is_deadline_relative)
        deadline_us += thread_time_us() - last_reading_us;
    is_deadline_relative = false;
    return wait_begin_until(wait, clock, deadline_us, condition);
}
