#include "lib/util/parallel.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

struct work {
    parallel_job *job;
    void *context;
    size_t count;
    atomic_size_t next_index;
    atomic_size_t next_thread;
};

size_t parallel_threads(size_t worthwhile, size_t most)
{
    const size_t wanted = worthwhile < most ? worthwhile : most;
    cpu_set_t cpus;

    if (wanted <= 1 || sched_getaffinity(0, sizeof cpus, &cpus) != 0)
        return 1;
    return (size_t)CPU_COUNT(&cpus) < wanted ? (size_t)CPU_COUNT(&cpus) : wanted;
}

static void take_jobs(struct work *work, size_t thread)
{
    for (size_t index; (index = atomic_fetch_add(&work->next_index, 1)) < work->count;)
        work->job(work->context, thread, index);
}

static void *run_thread(void *argument)
{
    struct work *const work = argument;

    take_jobs(work, atomic_fetch_add(&work->next_thread, 1));
    return NULL;
}

void parallel_run(parallel_job *job, void *context, size_t count, size_t threads)
{
    struct work work = {job, context, count, 0, 1};
    pthread_t started_threads[PARALLEL_MOST_THREADS];
    size_t started = 0;

    while (started + 1 < threads && started + 1 < count && started < PARALLEL_MOST_THREADS &&
           pthread_create(&started_threads[started], NULL, run_thread, &work) == 0)
        started++;
    take_jobs(&work, 0);
    for (size_t i = 0; i < started; i++)
        pthread_join(started_threads[i], NULL);
}
