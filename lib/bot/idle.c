/*
 * A sleeping thread is the hard case. It can be a slow tick, which must be waited for, or a loop
 * that wakes now and then for ever, a "ticker", which must not. A thread that is known to wait for
 * input is in a tick when it sleeps; so is any sleeper while nothing else waits for input. Either
 * becomes a ticker if it goes on for too long.
 */
#include "lib/bot/idle.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "lib/bot/process_tree.h"
#include "lib/util/clock.h"

enum { FIELDS_FROM_STATE_TO_THREAD_COUNT = 17, NAPS_OF_A_POLLING_LOOP = 3 };

static const int64_t LONGEST_SLEEP_BESIDE_A_READER_US = SECOND;

enum blockage {
    BLOCKED_IN_READ,
    BLOCKED_ON_INPUT, /* in any other way, as on a queue or in epoll */
    BLOCKED_ON_TIME,
    BLOCKED_ON_NOTHING_OF_NOTE,
    NOT_BLOCKED
};

struct thread {
    struct thread_id id;
    int stat_fd;
    int schedstat_fd;
    long siblings; /* the threads of its process, itself included */
    char schedstat[64];
    char children[128];
    bool has_run; /* since it was last studied */
    bool is_zombie;

    enum blockage blockage;
    bool waits_for_input; /* has been seen to, at an idle moment */
    bool reads;           /* likewise */
    bool is_ticker;
    int naps;
    int64_t first_nap_us;
};

struct idle_watch {
    pid_t keeper;
    ARRAY(struct thread) threads;
    thread_list ids;
    bool is_stale;
};

struct idle_watch *idle_watch_new(pid_t keeper)
{
    struct idle_watch *const watch = xcalloc(1, sizeof *watch);

    watch->keeper = keeper;
    watch->is_stale = true;
    return watch;
}

static void close_threads(struct thread *threads, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (threads[i].stat_fd >= 0)
            close(threads[i].stat_fd);
        if (threads[i].schedstat_fd >= 0)
            close(threads[i].schedstat_fd);
    }
    free(threads);
}

void idle_watch_free(struct idle_watch *watch)
{
    if (watch == NULL)
        return;
    close_threads(watch->threads.items, watch->threads.count);
    free(watch->ids.items);
    free(watch);
}

/* Moves the thread out of the old list, or starts to watch it. */
static struct thread adopt(struct thread *old, size_t old_count, struct thread_id id)
{
    for (size_t i = 0; i < old_count; i++) {
        if (old[i].id.thread == id.thread) {
            const struct thread known = old[i];

            old[i].stat_fd = old[i].schedstat_fd = -1;
            return known;
        }
    }
    return (struct thread){
        .id = id,
        .stat_fd = process_tree_open(id, "stat"),
        .schedstat_fd = process_tree_open(id, "schedstat"),
        .has_run = true,
    };
}

static void list_threads(struct idle_watch *watch)
{
    struct thread *const old = watch->threads.items;
    const size_t old_count = watch->threads.count;

    watch->is_stale = false;
    watch->threads.items = NULL;
    watch->threads.count = 0;
    process_tree_list_threads(watch->keeper, &watch->ids);
    for (size_t i = 0; i < watch->ids.count; i++) {
        struct thread thread = adopt(old, old_count, watch->ids.items[i]);

        thread.siblings = 0;
        for (size_t j = 0; j < watch->ids.count; j++)
            thread.siblings += watch->ids.items[j].process == thread.id.process;
        ARRAY_PUSH(&watch->threads, thread);
    }
    close_threads(old, old_count);
}

enum sighting { SIGHTING_QUIET, SIGHTING_HAS_RUN, SIGHTING_RUNNABLE };

static enum sighting look_at(struct idle_watch *watch, struct thread *thread)
{
    char stat[512];
    char schedstat[sizeof thread->schedstat];

    process_tree_read(thread->stat_fd, stat, sizeof stat);
    const char *field = strrchr(stat, ')');
    if (field == NULL || field[1] == '\0') {
        watch->is_stale = true;
        return SIGHTING_HAS_RUN;
    }
    field += 2;
    const char state = *field;
    for (int i = 0; i < FIELDS_FROM_STATE_TO_THREAD_COUNT && field != NULL; i++)
        field = strchr(field + 1, ' ');
    /* An ending process hands its children to the keeper. */
    if (field == NULL || strtol(field, NULL, 10) != thread->siblings ||
        thread->is_zombie != (state == 'Z'))
        watch->is_stale = true;
    thread->is_zombie = state == 'Z';
    if (state == 'R' || state == 'D')
        return SIGHTING_RUNNABLE;

    process_tree_read(thread->schedstat_fd, schedstat, sizeof schedstat);
    thread->has_run |= strcmp(schedstat, thread->schedstat) != 0;
    memcpy(thread->schedstat, schedstat, sizeof schedstat);
    return thread->has_run ? SIGHTING_HAS_RUN : SIGHTING_QUIET;
}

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

static enum blockage classify(const struct call *call, const struct thread *thread)
{
    const long number = call->number;

    if (number == SYS_wait4 || number == SYS_waitid)
        return BLOCKED_ON_NOTHING_OF_NOTE;
    if (number == SYS_nanosleep || number == SYS_clock_nanosleep ||
        (is_select(call) && call->arguments[0] == 0) || (is_poll(call) && call->arguments[1] == 0))
        return BLOCKED_ON_TIME;
    /* A JVM sleeps this way. So do idle pools, but those never block in a read. */
    if (number == SYS_futex && call->arguments[3] != 0 && thread->reads)
        return BLOCKED_ON_TIME;
    if (number == SYS_read || number == SYS_recvfrom || number == SYS_recvmsg || is_poll(call))
        return BLOCKED_IN_READ;
    return BLOCKED_ON_INPUT;
}

/* Where the kernel will not say, the thread counts as waiting for input. */
static enum blockage find_blockage(const struct idle_watch *watch, const struct thread *thread)
{
    char text[256];
    char *rest = NULL;

    if (thread->is_zombie || thread->id.process == watch->keeper)
        return BLOCKED_ON_NOTHING_OF_NOTE;
    process_tree_read_once(thread->id, "syscall", text, sizeof text);
    if (strncmp(text, "running", strlen("running")) == 0)
        return NOT_BLOCKED;
    struct call call = {.number = strtol(text, &rest, 10)};
    if (rest == text)
        return BLOCKED_ON_INPUT;
    for (size_t i = 0; i < COUNT_OF(call.arguments); i++)
        call.arguments[i] = strtoul(rest, &rest, 16);
    return classify(&call, thread);
}

/* Only a thread that has run can have a new child or a new reason to be blocked. */
static void study(struct idle_watch *watch, struct thread *thread)
{
    char children[sizeof thread->children];

    process_tree_read_once(thread->id, "children", children, sizeof children);
    if (strcmp(children, thread->children) != 0 || strlen(children) == sizeof children - 1)
        watch->is_stale = true;
    memcpy(thread->children, children, sizeof children);
    thread->blockage = find_blockage(watch, thread);
    thread->has_run = thread->blockage == NOT_BLOCKED;
    if (thread->blockage == BLOCKED_ON_TIME && thread->naps++ == 0)
        thread->first_nap_us = clock_monotonic_us();
}

/* It stops at the first thread that can run: the rest can wait until that one is done. */
static enum sighting sweep(struct idle_watch *watch)
{
    enum sighting overall = SIGHTING_QUIET;

    if (watch->is_stale)
        list_threads(watch);
    for (size_t i = 0; i < watch->threads.count; i++) {
        struct thread *const thread = &watch->threads.items[i];
        const enum sighting sighting = look_at(watch, thread);

        if (sighting == SIGHTING_RUNNABLE)
            return sighting;
        if (sighting == SIGHTING_HAS_RUN) {
            study(watch, thread);
            overall = sighting;
        }
    }
    return watch->is_stale ? SIGHTING_HAS_RUN : overall;
}

static bool is_waiting_for_input(const struct thread *thread)
{
    return thread->blockage == BLOCKED_IN_READ || thread->blockage == BLOCKED_ON_INPUT;
}

static bool is_in_slow_tick(struct thread *thread, bool has_reader)
{
    if (thread->blockage != BLOCKED_ON_TIME || (has_reader && !thread->waits_for_input))
        return false;
    if (has_reader)
        thread->is_ticker |=
            clock_monotonic_us() - thread->first_nap_us > LONGEST_SLEEP_BESIDE_A_READER_US;
    else
        thread->is_ticker |= !thread->waits_for_input && thread->naps > NAPS_OF_A_POLLING_LOOP;
    return !thread->is_ticker;
}

static enum activity judge_sleepers(struct idle_watch *watch)
{
    struct thread *const threads = watch->threads.items;
    bool has_reader = false;

    for (size_t i = 0; i < watch->threads.count; i++)
        has_reader |= is_waiting_for_input(&threads[i]);
    for (size_t i = 0; i < watch->threads.count; i++)
        if (is_in_slow_tick(&threads[i], has_reader))
            return ACTIVITY_SLEEPING;
    for (size_t i = 0; i < watch->threads.count; i++) {
        threads[i].naps = 0;
        threads[i].reads |= threads[i].blockage == BLOCKED_IN_READ;
        if (is_waiting_for_input(&threads[i])) {
            threads[i].waits_for_input = true;
            threads[i].is_ticker = false;
        }
    }
    return ACTIVITY_IDLE;
}

enum activity idle_watch_probe(struct idle_watch *watch)
{
    /* A first sweep can miss a thread that is woken just after it was looked at. */
    if (sweep(watch) == SIGHTING_RUNNABLE)
        return ACTIVITY_RUNNING;
    return sweep(watch) == SIGHTING_QUIET ? judge_sleepers(watch) : ACTIVITY_RUNNING;
}
