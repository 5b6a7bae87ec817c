/*
 * In which rounds each of a bot's threads has run, those that have ended included. A round begins
 * with each batch, on whichever connection. What a thread does at its own timer is counted apart,
 * since a JVM thread that is blocked on a monitor still wakes once a second.
 */
#ifndef GBTAPE_BOT_SCHEDULE_THREAD_HISTORY_H
#define GBTAPE_BOT_SCHEDULE_THREAD_HISTORY_H

#include <stdbool.h>
#include <sys/types.h>

#include "lib/util/array.h"
#include "lib/util/lookup.h"

struct thread_rounds {
    int64_t count;
    int64_t last;
};

/* Zeroed, it is empty. */
struct thread_history {
    int64_t round;
    pid_t timer_thread; /* whose timer the latest event was; 0 for a read */
    ARRAY(struct thread_rounds) threads;
    struct lookup by_id;
};

void thread_history_note_run(struct thread_history *history, pid_t thread);

/* Whether a thread ran in at least that many rounds, for the last time in one of these. */
bool thread_history_has_stopped(const struct thread_history *history, int64_t fewest_rounds,
                                int64_t from_round, int64_t to_round);

void thread_history_free(struct thread_history *history);

#endif
