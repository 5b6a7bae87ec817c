#include "lib/util/tasks.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <sys/param.h>

#include "lib/util/alloc.h"

TAILQ_HEAD(task_queue, task);

struct task_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct task_queue queued; /* the oldest first */
    size_t most_threads;
    pthread_t helpers[TASK_POOL_MOST_THREADS];
    size_t helper_count;
    bool is_closing;
};

struct task_pool *task_pool_new(size_t most_threads)
{
    struct task_pool *const pool = xmalloc(sizeof *pool);
    cpu_set_t cpus;

    *pool =
        (struct task_pool){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, .most_threads = 1};
    TAILQ_INIT(&pool->queued);
    if (most_threads > 1 && sched_getaffinity(0, sizeof cpus, &cpus) == 0)
        pool->most_threads =
            MIN(MIN(most_threads, TASK_POOL_MOST_THREADS), (size_t)CPU_COUNT(&cpus));
    return pool;
}

size_t task_pool_threads(const struct task_pool *pool)
{
    return pool->most_threads;
}

void task_pool_free(struct task_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    free(pool);
}

/* Runs the task or, if there is none, waits for a change. The lock is held before and after. */
static void run_or_wait(struct task_pool *pool, struct task *task)
{
    if (task == NULL) {
        pthread_cond_wait(&pool->changed, &pool->lock);
        return;
    }
    TAILQ_REMOVE(&pool->queued, task, queue);
    task->state = TASK_RUNNING;
    pthread_mutex_unlock(&pool->lock);
    task->run(task->context);
    pthread_mutex_lock(&pool->lock);
    task->state = TASK_IDLE;
    pthread_cond_broadcast(&pool->changed);
}

static void *help(void *argument)
{
    struct task_pool *const pool = argument;

    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing)
        run_or_wait(pool, TAILQ_FIRST(&pool->queued));
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

void task_start(struct task_pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->lock);
    task->state = TASK_QUEUED;
    TAILQ_INSERT_TAIL(&pool->queued, task, queue);
    /* A thread that cannot be started leaves its share to the others. */
    if (pool->helper_count + 1 < pool->most_threads &&
        pthread_create(&pool->helpers[pool->helper_count], NULL, help, pool) == 0)
        pool->helper_count++;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
}

void task_finish(struct task_pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->lock);
    /* The newest task is likely to be a small one, and a part of the one that is awaited. */
    while (task->state != TASK_IDLE)
        run_or_wait(pool,
                    task->state == TASK_QUEUED ? task : TAILQ_LAST(&pool->queued, task_queue));
    pthread_mutex_unlock(&pool->lock);
}

void task_cancel(struct task_pool *pool, struct task *task)
{
    pthread_mutex_lock(&pool->lock);
    if (task->state == TASK_QUEUED) {
        TAILQ_REMOVE(&pool->queued, task, queue);
        task->state = TASK_IDLE;
    }
    pthread_mutex_unlock(&pool->lock);
    task_finish(pool, task);
}
