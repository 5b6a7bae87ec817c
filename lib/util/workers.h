/* Does jobs side by side, each in a process of its own, since starting a bot forks. */
#ifndef GBTAPE_UTIL_WORKERS_H
#define GBTAPE_UTIL_WORKERS_H

#include <sys/types.h>

#include "lib/util/array.h"
#include "lib/util/buffer.h"

struct worker {
    size_t job;
    pid_t pid;
    int result_fd;
};

/* The caller sets `work` and `context`. */
struct workers {
    /* Runs in the new process, which has a copy of everything as it was at workers_start. */
    void (*work)(void *context, size_t job, struct buffer *result);
    void *context;
    ARRAY(struct worker) running;
};

size_t workers_count_cores(void);

void workers_start(struct workers *workers, size_t job);

/*
 * Waits for one of them to end, and returns its job. `result` is empty if it failed. A stop request
 * is passed on to the workers, and one that a worker got is passed on to this process.
 */
size_t workers_collect(struct workers *workers, struct buffer *result);

/* Ends those that are running, and frees the list. More can be started afterwards. */
void workers_cancel(struct workers *workers);

#endif
