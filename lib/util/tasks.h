/*
 * Work that other threads may take on. Whoever starts a task must finish or cancel it, and may
 * touch what the task uses only after that. A task may start and finish tasks of its own.
 */
#ifndef GBTAPE_UTIL_TASKS_H
#define GBTAPE_UTIL_TASKS_H

#include <stddef.h>
#include <sys/queue.h>

enum { TASK_POOL_MOST_THREADS = 8 };

/* The caller sets `run` and `context`. It must stay where it is until it is finished. */
struct task {
    void (*run)(void *context);
    void *context;
    enum { TASK_IDLE, TASK_QUEUED, TASK_RUNNING } state;
    TAILQ_ENTRY(task) queue;
};

struct task_pool;

/* The caller's thread is one of the `most_threads`. The others start when there is work. */
struct task_pool *task_pool_new(size_t most_threads);

/* At least 1, and no more than there are processors. */
size_t task_pool_threads(const struct task_pool *pool);

/* Ends its threads, so the process may fork again. */
void task_pool_free(struct task_pool *pool);

void task_start(struct task_pool *pool, struct task *task);

/* Runs the task, unless another thread has taken it. Then it works on others until that is done. */
void task_finish(struct task_pool *pool, struct task *task);

/* As task_finish, but a task that has not begun never runs. */
void task_cancel(struct task_pool *pool, struct task *task);

#endif
