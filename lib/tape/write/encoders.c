#include "lib/tape/write/encoders.h"

#include <stdatomic.h>
#include <sys/param.h>

#include "lib/tape/codec/plain.h"
#include "lib/util/tasks.h"

enum { BYTES_FOR_A_THREAD = 1 << 20 };

struct encoding_work {
    struct encoders *encoders;
    struct encoding_job *jobs;
    size_t count;
    atomic_size_t next_job;
    atomic_size_t next_codec;
};

static void encode(const struct encoding_work *work, struct codec **codec, struct encoding_job *job)
{
    if (*codec == NULL)
        *codec = codec_new();
    job->row.codec = CODEC_PLAIN;
    if (!job->is_compressed)
        plain_encode(job->block, &job->stored);
    else if (work->encoders->is_fast)
        job->row.codec = codec_encode_fast(*codec, job->block, &job->stored);
    else
        job->row.codec = codec_encode(*codec, job->block, &job->stored);
    job->row.data_checksum = data_checksum(buffer_span(&job->stored));
}

static void take_jobs(void *context)
{
    struct encoding_work *const work = context;
    struct codec **const codec = &work->encoders->codecs[work->next_codec++];

    for (size_t index; (index = work->next_job++) < work->count;)
        encode(work, codec, &work->jobs[index]);
}

void encoders_run(struct encoders *encoders, struct encoding_job *jobs, size_t count,
                  struct side_job side_job)
{
    struct encoding_work work = {encoders, jobs, .count = count};
    struct task tasks[MOST_ENCODERS];
    size_t bytes = 0;

    for (size_t i = 0; i < count; i++)
        bytes += jobs[i].is_compressed ? (size_t)jobs[i].row.bytes : 0;
    struct task_pool *const pool =
        task_pool_new(MIN(MIN(bytes / BYTES_FOR_A_THREAD, count + 1), MOST_ENCODERS));

    for (size_t i = 0; i < task_pool_threads(pool); i++) {
        tasks[i] = (struct task){take_jobs, .context = &work};
        task_start(pool, &tasks[i]);
    }
    if (side_job.run != NULL)
        side_job.run(side_job.context);
    for (size_t i = task_pool_threads(pool); i-- > 0;)
        task_finish(pool, &tasks[i]);
    task_pool_free(pool);
}

void encoders_free(struct encoders *encoders)
{
    for (size_t i = 0; i < MOST_ENCODERS; i++)
        codec_free(encoders->codecs[i]);
}
