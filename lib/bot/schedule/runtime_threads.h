/* Tells a runtime's own threads from those of the bot, by the names that it gives them. */
#ifndef GBTAPE_BOT_SCHEDULE_RUNTIME_THREADS_H
#define GBTAPE_BOT_SCHEDULE_RUNTIME_THREADS_H

#include "lib/util/span.h"

enum thread_job {
    JOB_BOT,
    JOB_POOL,         /* it runs the bot's code now and then, and may rest for ever */
    JOB_HOUSEKEEPING, /* this one and the rest run none of the bot's code */
    JOB_BACKGROUND,   /* a compiler, or a collector that lets the bot run on */
    JOB_STOPS_BOT,    /* a collector that does not */
};

enum thread_job thread_job_by_name(struct span name);

#endif
