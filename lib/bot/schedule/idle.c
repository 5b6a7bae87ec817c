#include "lib/bot/schedule/idle.h"

#include <unistd.h>

#include "lib/bot/schedule/real_sleeps.h"
#include "lib/util/lookup.h"

enum {
    FIELDS_FROM_STATE_TO_THREAD_COUNT = 17,
    /* A signal handler can run unseen in a thread that is left alone, so few are all looked at. */
    FEW_THREADS = 8,
};

/* A sleep, or a wait on a condition variable and how often that had been signalled. */
struct condition_wait {
    uint64_t ticket; /* 0 for none */
    size_t slot;
    uint32_t signals;
};

struct thread {
    struct thread_id id;
    int stat_fd;
    int schedstat_fd;
    int children_fd;
    long siblings; /* the threads of its process, itself included */
    char schedstat[64];
    char children[128];
    int64_t background_ns; /* of its time, as far as that is in the watch's sum */
    bool has_run;          /* since it was last studied */
    bool is_zombie;
    bool has_slot;
    bool is_in_work_wait;
    bool is_set_aside; /* the bot counts as idle though this runs */
    bool is_running;   /* at the last look */
    bool has_played;
    bool may_await_lock; /* it has run since the background threads were last at rest */
    enum thread_job job;
    bool may_break;                       /* it has work other than reading standard input */
    struct condition_wait condition_wait; /* what its slot says now */
    struct condition_wait confirmed;      /* what it said when the thread was last seen blocked */
    struct blocked_thread blocked_thread;
    struct processor_times added; /* by idle_watch_add_times so far */
};

struct idle_watch {
    pid_t reaper;
    pid_t attached;
    bool is_debugged;
    struct thread_history history;
    const struct shared_page *page;
    bool has_real_sleeps;
    bool is_background_busy; /* at the last sweep */
    ARRAY(struct thread) threads;
    struct lookup ranks;
    thread_list ids;
    bool is_stale;
    bool has_lost_process; /* whose parent may be reaping it still */
    size_t last_busy;      /* the rank at which the next sweep starts */
    int64_t peer_asked_at_us;
    int64_t background_ns; /* the CPU time of all background threads, past ones too */
};

enum sighting { SIGHTING_QUIET, SIGHTING_HAS_RUN, SIGHTING_RUNNABLE, SIGHTING_STOPPED };

struct idle_watch *idle_watch_new(pid_t reaper, const struct shared_page *page, bool is_debugged)
{
    struct idle_watch *const watch = xmalloc(sizeof *watch);

    *watch = (struct idle_watch){
        .reaper = reaper,
        .attached = page->attached_process,
        .is_debugged = is_debugged,
        .page = page,
        .has_real_sleeps = !page->has_virtual_time,
        .is_stale = true,
    };
    return watch;
}

static void close_threads(struct thread *threads, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const int fds[] = {threads[i].stat_fd, threads[i].schedstat_fd, threads[i].children_fd};

        for (size_t j = 0; j < COUNT_OF(fds); j++)
            if (fds[j] >= 0)
                close(fds[j]);
    }
    free(threads);
}

void idle_watch_free(struct idle_watch *watch)
{
    if (watch == NULL)
        return;
    close_threads(watch->threads.items, watch->threads.count);
    lookup_free(&watch->ranks);
    thread_history_free(&watch->history);
    free(watch->ids.items);
    free(watch);
}

void idle_watch_expect_real_sleeps(struct idle_watch *watch)
{
    watch->has_real_sleeps = true;
    for (size_t i = 0; i < watch->threads.count; i++)
        watch->threads.items[i].has_run = true;
}

struct thread_history *idle_watch_history(struct idle_watch *watch)
{
    return &watch->history;
}

bool idle_watch_find(const struct idle_watch *watch, pid_t thread, struct watched_thread *found)
{
    const size_t rank = lookup_find(&watch->ranks, (uint64_t)thread);

    if (rank != NO_INDEX)
        *found = (struct watched_thread){watch->threads.items[rank].id, rank,
                                         watch->threads.items[rank].job};
    return rank != NO_INDEX;
}

/* Moves the thread out of the old list, or starts to watch it. */
static struct thread adopt(const struct idle_watch *watch, struct thread *old, struct thread_id id)
{
    const size_t rank = lookup_find(&watch->ranks, (uint64_t)id.thread);

    if (rank != NO_INDEX && old[rank].stat_fd >= 0) {
        struct thread known = old[rank];

        old[rank].stat_fd = old[rank].schedstat_fd = old[rank].children_fd = -1;
        /* Its process may be ending, which wakes it. */
        known.confirmed.ticket = 0;
        return known;
    }
    return (struct thread){
        .id = id,
        .stat_fd = process_tree_open(id, "stat"),
        .schedstat_fd = process_tree_open(id, "schedstat"),
        .children_fd = process_tree_open(id, "children"),
        .has_run = true,
        .may_break = watch->history.round > 0 && id.thread != id.process,
    };
}

void idle_watch_list_threads(struct idle_watch *watch)
{
    struct thread *const old = watch->threads.items;
    const size_t old_count = watch->threads.count;
    struct lookup ranks = {0};

    watch->is_stale = false;
    watch->threads.items = NULL;
    watch->threads.count = 0;
    watch->ids.count = 0;
    process_tree_list_threads(watch->reaper, &watch->ids);
    if (watch->attached > 0)
        process_tree_list_threads(watch->attached, &watch->ids);
    for (size_t i = 0; i < watch->ids.count; i++) {
        struct thread thread = adopt(watch, old, watch->ids.items[i]);

        thread.siblings = 0;
        for (size_t j = 0; j < watch->ids.count; j++)
            thread.siblings += watch->ids.items[j].process == thread.id.process;
        ARRAY_PUSH(&watch->threads, thread);
        lookup_add(&ranks, (uint64_t)thread.id.thread, i);
    }
    for (size_t i = 0; i < old_count; i++)
        watch->has_lost_process |= old[i].stat_fd >= 0 && old[i].id.thread == old[i].id.process;
    close_threads(old, old_count);
    lookup_free(&watch->ranks);
    watch->ranks = ranks;
}

/* Notes what the slots say of each thread. Returns whether one of them says that it is at work. */
static bool read_slots(struct idle_watch *watch)
{
    const struct shared_page *const page = watch->page;
    const size_t used = page->slots_used;
    bool is_at_work = false;

    for (size_t i = 0; i < watch->threads.count; i++) {
        watch->threads.items[i].condition_wait.ticket = 0;
        watch->threads.items[i].has_slot = watch->threads.items[i].is_in_work_wait = false;
    }
    for (size_t i = 0; i < used && i < MOST_WAITS; i++) {
        const uint64_t ticket = page->slots[i].ticket;
        const int32_t cause = page->slots[i].cause;
        const size_t rank = ticket_state(ticket) != WAIT_FREE
                                ? lookup_find(&watch->ranks, (uint64_t)page->slots[i].thread)
                                : NO_INDEX;

        if (rank == NO_INDEX || watch->threads.items[rank].is_zombie)
            continue;
        struct thread *const thread = &watch->threads.items[rank];
        thread->has_slot = true;
        thread->is_in_work_wait = ticket_state(ticket) == WAIT_WORKING;
        is_at_work |= thread->is_in_work_wait && !thread->is_set_aside;
        if (ticket_state(ticket) == WAIT_BLOCKED && cause != ENDED_BY_ANYTHING &&
            cause < CONDITION_BUCKETS)
            thread->condition_wait =
                (struct condition_wait){ticket, i, cause >= 0 ? page->condition_signals[cause] : 0};
    }
    return is_at_work;
}

static bool is_still_waiting(const struct idle_watch *watch, const struct thread *thread)
{
    return watch->threads.count > FEW_THREADS && thread->condition_wait.ticket != 0 &&
           thread->condition_wait.ticket == thread->confirmed.ticket &&
           thread->condition_wait.slot == thread->confirmed.slot &&
           thread->condition_wait.signals == thread->confirmed.signals;
}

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
    const char *const name = strchr(stat, '(') + 1;
    thread->job = thread_job_by_name((struct span){name, (size_t)(field - name)});
    field += 2;
    const char state = *field;
    for (int i = 0; i < FIELDS_FROM_STATE_TO_THREAD_COUNT && field != NULL; i++)
        field = strchr(field + 1, ' ');
    /* An ending process hands its children to the reaper. */
    if (field == NULL || strtol(field, NULL, 10) != thread->siblings ||
        thread->is_zombie != (state == 'Z'))
        watch->is_stale = true;
    watch->has_lost_process |= state == 'Z' && !thread->is_zombie;
    thread->is_zombie = state == 'Z';
    if (state == 'T' || state == 't')
        return SIGHTING_STOPPED;
    if ((state != 'S' && state != 'Z') || thread->is_in_work_wait)
        return SIGHTING_RUNNABLE;

    process_tree_read(thread->schedstat_fd, schedstat, sizeof schedstat);
    thread->has_run |= strcmp(schedstat, thread->schedstat) != 0;
    memcpy(thread->schedstat, schedstat, sizeof schedstat);
    if (!thread->has_run)
        thread->confirmed = thread->condition_wait;
    else if (thread->job == JOB_BOT)
        thread_history_note_run(&watch->history, thread->id.thread);
    thread->has_played |= thread->has_run && watch->page->is_playing;
    thread->may_await_lock |= thread->has_run;
    return thread->has_run ? SIGHTING_HAS_RUN : SIGHTING_QUIET;
}

/* Only a thread that has run can have a new child or a new reason to be blocked. */
static void study(struct idle_watch *watch, struct thread *thread)
{
    char children[sizeof thread->children];

    process_tree_read(thread->children_fd, children, sizeof children);
    if (strcmp(children, thread->children) != 0 || strlen(children) == sizeof children - 1)
        watch->is_stale = true;
    memcpy(thread->children, children, sizeof children);
    thread->blocked_thread.blockage = BLOCKED_ON_NOTHING_OF_NOTE;
    thread->blocked_thread.reads_standard_input = false;
    thread->has_run = (watch->has_real_sleeps || watch->is_debugged) && !thread->has_slot &&
                      !thread->is_zombie && thread->id.process != watch->reaper &&
                      !blocked_thread_study(&thread->blocked_thread, thread->id);
}

/* It stops at the first thread that can run: the rest can wait until that one is done. */
static enum sighting sweep(struct idle_watch *watch)
{
    enum sighting overall = SIGHTING_QUIET;

    watch->is_background_busy = false;

    if (read_slots(watch) && !watch->is_stale) {
        /* Its thread may have been killed since. */
        watch->is_stale = true;
        return SIGHTING_RUNNABLE;
    }
    for (size_t i = 0; i < watch->threads.count; i++) {
        const size_t rank = (watch->last_busy + i) % watch->threads.count;
        struct thread *const thread = &watch->threads.items[rank];
        const enum sighting sighting =
            is_still_waiting(watch, thread) ? SIGHTING_QUIET : look_at(watch, thread);

        thread->is_running = sighting == SIGHTING_RUNNABLE;
        if (thread->is_running && thread->is_set_aside) {
            watch->is_background_busy |= thread->job == JOB_BACKGROUND;
        } else if (sighting >= SIGHTING_RUNNABLE) {
            watch->last_busy = rank;
            return sighting;
        }
        if (sighting == SIGHTING_HAS_RUN) {
            study(watch, thread);
            overall = sighting;
        }
    }
    if (!watch->is_stale)
        return overall;
    idle_watch_list_threads(watch);
    return SIGHTING_HAS_RUN;
}

/* That is where pdb and its like wait. A thread that does nothing else is the bot's own console. */
static bool has_thread_at_prompt(struct idle_watch *watch)
{
    for (size_t i = 0; i < watch->threads.count; i++) {
        struct thread *const thread = &watch->threads.items[i];

        if (thread->blocked_thread.reads_standard_input && thread->may_break)
            return true;
        thread->may_break |= !thread->blocked_thread.reads_standard_input;
    }
    return false;
}

static bool awaits_background(struct idle_watch *watch)
{
    bool is_in_doubt = false;

    for (size_t i = 0; i < watch->threads.count; i++) {
        struct thread *const thread = &watch->threads.items[i];
        const bool is_candidate = thread->may_await_lock && watch->is_background_busy &&
                                  thread->job <= JOB_POOL && !thread->has_slot &&
                                  !thread->is_running;

        thread->may_await_lock = is_candidate && thread_is_in_futex(thread->id);
        /* If it is not waiting now, it may have got the lock since the sweep. */
        is_in_doubt |= is_candidate;
    }
    return is_in_doubt;
}

static enum activity classify_blocked_threads(struct idle_watch *watch)
{
    struct thread *const threads = watch->threads.items;
    bool has_reader = false;

    if (awaits_background(watch))
        return ACTIVITY_RUNNING;
    for (size_t i = 0; i < watch->threads.count; i++)
        threads[i].is_set_aside &= threads[i].is_running;

    if (watch->is_debugged && has_thread_at_prompt(watch))
        return ACTIVITY_AT_BREAKPOINT;
    if (!watch->has_real_sleeps)
        return ACTIVITY_IDLE;
    for (size_t i = 0; i < watch->threads.count; i++)
        has_reader |= blocked_thread_waits_for_input(&threads[i].blocked_thread);
    for (size_t i = 0; i < watch->threads.count; i++)
        if (blocked_thread_is_in_slow_tick(&threads[i].blocked_thread, has_reader))
            return ACTIVITY_SLEEPING;
    for (size_t i = 0; i < watch->threads.count; i++)
        blocked_thread_note_idle(&threads[i].blocked_thread);
    return ACTIVITY_IDLE;
}

/*
 * Linux shows a thread as asleep all the while it reaps a child. Reading its `syscall` file returns
 * only once it has really left the processor, or woken.
 */
static void await_reaping(struct idle_watch *watch)
{
    char unused[8];

    watch->has_lost_process = false;
    for (size_t i = 0; i < watch->threads.count; i++)
        process_tree_read_once(watch->threads.items[i].id, "syscall", unused, sizeof unused);
}

enum activity idle_watch_probe(struct idle_watch *watch)
{
    /* A first sweep can miss a thread that is woken just after it was looked at. */
    enum sighting sighting = sweep(watch);

    for (int again = 0; sighting < SIGHTING_RUNNABLE && again < 2; again++) {
        /* Only between two sweeps is the page known to be as the sleeping threads left it. */
        const bool is_suspended = watch->page->java_suspensions > 0;

        watch->peer_asked_at_us = shared_page_peer_asked_at_us(watch->page);
        sighting = sweep(watch);
        if (sighting == SIGHTING_QUIET && watch->has_lost_process)
            await_reaping(watch);
        else if (sighting == SIGHTING_QUIET)
            return is_suspended ? ACTIVITY_AT_BREAKPOINT : classify_blocked_threads(watch);
    }
    return sighting == SIGHTING_STOPPED ? ACTIVITY_STOPPED : ACTIVITY_RUNNING;
}

int64_t idle_watch_peer_asked_at_us(const struct idle_watch *watch)
{
    return watch->peer_asked_at_us;
}

/* A process's clock, unlike `schedstat`, includes the threads that have ended. */
int64_t idle_watch_cpu_us(struct idle_watch *watch)
{
    int64_t total_us = 0;

    for (size_t i = 0; i < watch->threads.count; i++) {
        struct thread *const thread = &watch->threads.items[i];
        char schedstat[sizeof thread->schedstat];

        if (thread->id.thread == thread->id.process)
            total_us +=
                process_tree_reaped_cpu_us(thread->stat_fd) +
                (thread->id.process != watch->reaper ? process_tree_own_cpu_us(thread->id.process)
                                                     : 0);
        if (thread->job == JOB_BACKGROUND &&
            process_tree_read(thread->schedstat_fd, schedstat, sizeof schedstat)) {
            const int64_t run_ns = strtoll(schedstat, NULL, 10);

            watch->background_ns += run_ns - thread->background_ns;
            thread->background_ns = run_ns;
        }
    }
    return total_us - watch->background_ns / 1000;
}

/* `schedstat` has the nanoseconds that a thread has run, and then those that it has waited to. */
static struct processor_times parse_times(const char *schedstat)
{
    char *rest = NULL;
    const int64_t run_ns = strtoll(schedstat, &rest, 10);

    return (struct processor_times){run_ns / 1000, strtoll(rest, NULL, 10) / 1000};
}

/* None, if the thread is gone. */
static struct processor_times times_since(const struct thread *thread, struct processor_times then)
{
    char schedstat[sizeof thread->schedstat];
    const struct processor_times now =
        process_tree_read(thread->schedstat_fd, schedstat, sizeof schedstat)
            ? parse_times(schedstat)
            : then;

    return (struct processor_times){now.run_us - then.run_us, now.queued_us - then.queued_us};
}

void idle_watch_add_times(struct idle_watch *watch, struct processor_times *sum)
{
    idle_watch_list_threads(watch);
    for (size_t i = 0; i < watch->threads.count; i++) {
        struct thread *const thread = &watch->threads.items[i];
        const struct processor_times more = times_since(thread, thread->added);

        thread->added.run_us += more.run_us;
        thread->added.queued_us += more.queued_us;
        sum->run_us += thread->job != JOB_BACKGROUND ? more.run_us : 0;
        sum->queued_us += more.queued_us;
    }
}

static void add_times_since_sleep(const struct thread *thread, struct busy_threads *busy)
{
    const struct processor_times times = times_since(thread, parse_times(thread->schedstat));

    busy->run_us = clock_later(busy->run_us, times.run_us);
    busy->queued_us = clock_later(busy->queued_us, times.queued_us);
}

struct busy_threads idle_watch_survey(struct idle_watch *watch)
{
    struct busy_threads busy = {0};

    idle_watch_list_threads(watch);
    read_slots(watch);
    for (size_t i = 0; i < watch->threads.count; i++) {
        struct thread *const thread = &watch->threads.items[i];

        thread->is_running = look_at(watch, thread) == SIGHTING_RUNNABLE;
        thread->is_set_aside |= thread->is_running && thread->job == JOB_BACKGROUND;
        thread->has_played |= thread->is_running && watch->page->is_playing;
        busy.is_collecting |= thread->is_running && thread->job == JOB_STOPS_BOT;
        if (thread->is_running && !thread->is_set_aside && thread->job <= JOB_POOL) {
            busy.running++;
            add_times_since_sleep(thread, &busy);
        }
        busy.playing += thread->has_played && thread->job <= JOB_POOL;
    }
    return busy;
}

void idle_watch_set_aside(struct idle_watch *watch, thread_list *threads)
{
    for (size_t i = 0; i < watch->threads.count; i++) {
        struct thread *const thread = &watch->threads.items[i];

        if (thread->is_running && !thread->is_set_aside && thread->job <= JOB_POOL) {
            thread->is_set_aside = true;
            if (threads != NULL)
                ARRAY_PUSH(threads, thread->id);
        }
    }
}

bool idle_watch_is_set_aside(const struct idle_watch *watch, pid_t thread)
{
    const size_t rank = lookup_find(&watch->ranks, (uint64_t)thread);

    return rank != NO_INDEX && watch->threads.items[rank].is_set_aside;
}

void idle_watch_note_waking(struct idle_watch *watch, struct watched_thread thread)
{
    watch->threads.items[thread.rank].is_set_aside = false;
    watch->history.timer_thread = thread.id.thread;
    watch->last_busy = thread.rank;
}
