/*
 * Tells when a bot has finished thinking, which the protocol never says.
 *
 * A bot is idle when no thread of it, or of any process that it started, can run. The kernel shows
 * each thread's state in /proc, but only one thread at a time: while we look at thread B, it can
 * wake thread A, which we have just seen asleep, and then fall asleep itself. So a probe sweeps
 * over all threads at least twice, and also reads how long each has run in total (`schedstat`).
 * The bot is idle if, in the later sweep, every thread is asleep and none has run since the
 * earlier.
 *
 * Reading /proc is most of what a replay costs, so a probe does as little of it as it can:
 *
 *   - It stops at the first thread that can run, and starts with that thread the next time.
 *   - It skips a thread whose wait, as the shared page describes it, cannot have ended.
 *   - It lists the threads again only after a sign that one has started or ended.
 *
 * Some sleeping threads are not idle: one that has told the page that its wait is part of its work,
 * one at a debugger's breakpoint, and, without virtual time, one that pauses in the middle of its
 * answer (real_sleeps.h).
 */
#ifndef GBTAPE_BOT_SCHEDULE_IDLE_H
#define GBTAPE_BOT_SCHEDULE_IDLE_H

#include "lib/bot/process/process_tree.h"
#include "lib/bot/schedule/runtime_threads.h"
#include "lib/bot/schedule/thread_history.h"
#include "lib/preload/shared_page.h"

enum activity {
    ACTIVITY_IDLE,
    ACTIVITY_RUNNING,
    ACTIVITY_SLEEPING,      /* in the middle of its work, so not idle */
    ACTIVITY_AT_BREAKPOINT, /* in one thread at least, and otherwise idle */
    ACTIVITY_STOPPED,       /* by a signal or through ptrace */
};

struct idle_watch;

/* `reaper` is the root of the tree: it is watched too, but is no part of the bot. */
struct idle_watch *idle_watch_new(pid_t reaper, const struct shared_page *page, bool is_debugged);
void idle_watch_free(struct idle_watch *watch);

/* From now on some of the bot sleeps in real time, whatever the page says. */
void idle_watch_expect_real_sleeps(struct idle_watch *watch);

/* The caller advances `history->round` at each batch. */
struct thread_history *idle_watch_history(struct idle_watch *watch);

/* Lists the threads anew, which a probe puts off while one of them runs. */
void idle_watch_list_threads(struct idle_watch *watch);

/* Never waits. */
enum activity idle_watch_probe(struct idle_watch *watch);

/* What the page said while the last probe found the bot idle. It may have woken since. */
int64_t idle_watch_peer_asked_at_us(const struct idle_watch *watch);

/* The CPU time that the bot has used so far, without that of its runtime's background threads. */
int64_t idle_watch_cpu_us(struct idle_watch *watch);

struct watched_thread {
    struct thread_id id;
    size_t rank; /* the same in every run: by process, then by age */
    enum thread_job job;
};

/* Finds a thread among those that the last probe knew of. */
bool idle_watch_find(const struct idle_watch *watch, pid_t thread, struct watched_thread *found);

/* Call it when gbtape ends a thread's wait. */
void idle_watch_note_waking(struct idle_watch *watch, struct watched_thread thread);

/* Summed over threads. */
struct processor_times {
    int64_t run_us;    /* without the runtime's background threads */
    int64_t queued_us; /* ready to run, but without a processor */
};

/* Adds the times since the last call. */
void idle_watch_add_times(struct idle_watch *watch, struct processor_times *sum);

/* Counts of the bot's own threads. */
struct busy_threads {
    size_t running;     /* and not set aside */
    int64_t run_us;     /* the most that one of those has run since it last slept */
    int64_t queued_us;  /* and has waited for a processor */
    size_t playing;     /* that have run at all since the bot joined */
    bool is_collecting; /* its runtime has stopped them all */
};

/* Looks at every thread, for when the bot cannot be waited for. It sets busy compilers aside. */
struct busy_threads idle_watch_survey(struct idle_watch *watch);

/*
 * Probes ignore the threads that the last survey found running, until they sleep. They are added
 * to `threads`, which may be NULL.
 */
void idle_watch_set_aside(struct idle_watch *watch, thread_list *threads);
bool idle_watch_is_set_aside(const struct idle_watch *watch, pid_t thread);

#endif
