#include "lib/bot/schedule/runtime_threads.h"

#include "lib/util/alloc.h"

enum thread_job thread_job_by_name(struct span name)
{
    /* The first that fits counts. Linux cuts a name off after 15 bytes. */
    static const struct {
        const char *start;
        enum thread_job job;
    } names[] = {
        {"C1 Compiler", JOB_BACKGROUND},
        {"C2 Compiler", JOB_BACKGROUND},
        {"G1 ", JOB_BACKGROUND},
        {"Sweeper", JOB_BACKGROUND},
        {".NET Tiered", JOB_BACKGROUND},
        {".NET BGC", JOB_BACKGROUND},
        {"VM Thread", JOB_STOPS_BOT},
        {"GC Thread", JOB_STOPS_BOT},
        {"SGen worker", JOB_STOPS_BOT},
        {"VM ", JOB_HOUSEKEEPING},
        {"GC ", JOB_HOUSEKEEPING},
        {"Service Thread", JOB_HOUSEKEEPING},
        {"Monitor Deflati", JOB_HOUSEKEEPING},
        {"Reference Handl", JOB_HOUSEKEEPING},
        {"Finalizer", JOB_HOUSEKEEPING},
        {"Common-Cleaner", JOB_HOUSEKEEPING},
        {"V8 ", JOB_HOUSEKEEPING},
        {"gbtape-reaper", JOB_HOUSEKEEPING},
        {".NET ", JOB_POOL},
    };

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_starts_with(name, span_of(names[i].start)))
            return names[i].job;
    return JOB_BOT;
}
