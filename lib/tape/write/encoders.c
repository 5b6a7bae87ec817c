#include "lib/tape/write/encoders.h"

#include "lib/tape/codec/plain.h"
#include "lib/util/parallel.h"

enum { BYTES_FOR_A_THREAD = 1 << 20 };

struct work {
    struct encoders *encoders;
    struct encoding_job *jobs;
};

static void encode(void *context, size_t thread, size_t index)
{
    const struct work *const work = context;
    struct encoding_job *const job = &work->jobs[index];
    struct codec **const codec = &work->encoders->codecs[thread];

    if (*codec == NULL)
        *codec = codec_new();
    job->row.codec = CODEC_PLAIN;
    if (!job->is_compressed)
        plain_encode(job->block, &job->stored);
    else if (work->encoders->is_in_haste)
        job->row.codec = codec_encode_in_haste(*codec, job->block, &job->stored);
    else
        job->row.codec = codec_encode(*codec, job->block, &job->stored);
    job->row.data_checksum = data_checksum(buffer_span(&job->stored));
}

void encoders_run(struct encoders *encoders, struct encoding_job *jobs, size_t count)
{
    size_t bytes = 0;

    for (size_t i = 0; i < count; i++)
        bytes += jobs[i].is_compressed ? (size_t)jobs[i].row.bytes : 0;
    parallel_run(encode, &(struct work){encoders, jobs}, count,
                 parallel_threads(bytes / BYTES_FOR_A_THREAD, MOST_ENCODERS));
}

void encoders_free(struct encoders *encoders)
{
    for (size_t i = 0; i < MOST_ENCODERS; i++)
        codec_free(encoders->codecs[i]);
}
