/*
 * Tells when a bot has finished thinking, which the protocol never says: when no thread of it, or
 * of anything it started, can run, and none has run between two looks.
 */
#ifndef GBTAPE_BOT_IDLE_H
#define GBTAPE_BOT_IDLE_H

#include <sys/types.h>

enum activity {
    ACTIVITY_IDLE,
    ACTIVITY_RUNNING,
    ACTIVITY_SLEEPING, /* in the middle of its work, so not idle */
};

struct idle_watch;

/* `keeper` is the root of the tree: it is watched too, but is no part of the bot. */
struct idle_watch *idle_watch_new(pid_t keeper);
void idle_watch_free(struct idle_watch *watch);

/* Never waits. */
enum activity idle_watch_probe(struct idle_watch *watch);

#endif
