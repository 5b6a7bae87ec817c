#include "lib/tape/write/encoders.h"

#include "lib/tape/codec/plain.h"
#include "lib/util/parallel.h"

enum { BYTES_FOR_A_THREAD = 1 << 20 };

struct encoding_work {
    struct encoders *encoders;
    struct encoding_job *jobs;
    struct side_job side_job;
};

static void encode(const struct encoding_work *work, size_t thread, struct encoding_job *job)
{
    struct codec **const codec = &work->encoders->codecs[thread];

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

static void run_job(void *context, size_t thread, size_t index)
{
    const struct encoding_work *const work = context;

    if (index > 0)
        encode(work, thread, &work->jobs[index - 1]);
    else if (work->side_job.run != NULL)
        work->side_job.run(work->side_job.context);
}

void encoders_run(struct encoders *encoders, struct encoding_job *jobs, size_t count,
                  struct side_job side_job)
{
    size_t bytes = 0;

    for (size_t i = 0; i < count; i++)
        bytes += jobs[i].is_compressed ? (size_t)jobs[i].row.bytes : 0;
    parallel_run(run_job, &(struct encoding_work){encoders, jobs, side_job}, count + 1,
                 parallel_threads(bytes / BYTES_FOR_A_THREAD, MOST_ENCODERS));
}

void encoders_free(struct encoders *encoders)
{
    for (size_t i = 0; i < MOST_ENCODERS; i++)
        codec_free(encoders->codecs[i]);
}
