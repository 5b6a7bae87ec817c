/*
 * Tells when a bot has finished thinking, which the protocol never says: when no thread of it, or
 * of anything it started, can run, and none has run between two looks.
 */
#ifndef GBTAPE_BOT_SCHEDULE_IDLE_H
#define GBTAPE_BOT_SCHEDULE_IDLE_H

#include "lib/bot/process/process_tree.h"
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

/* `keeper` is the root of the tree: it is watched too, but is no part of the bot. */
struct idle_watch *idle_watch_new(pid_t reaper, const struct shared_page *page, bool is_debugged);
void idle_watch_free(struct idle_watch *watch);

/* From now on some of the bot sleeps in real time, whatever the page says. */
void idle_watch_expect_real_sleeps(struct idle_watch *watch);

/* Its user moves its round on. */
struct thread_history *idle_watch_history(struct idle_watch *watch);

/* Lists the threads anew, which a probe puts off while one of them runs. */
void idle_watch_list_threads(struct idle_watch *watch);

/* Never waits. */
enum activity idle_watch_probe(struct idle_watch *watch);

/* What the page said while the last probe found the bot idle. It may have woken since. */
int64_t idle_watch_peer_asked_at_us(const struct idle_watch *watch);

/*
 * Finds a thread among those that the last probe knew of. Ranks are the same in every run: by
 * process, then by age.
 */
bool idle_watch_find(const struct idle_watch *watch, pid_t thread, struct thread_id *id,
                     size_t *rank);

#endif
