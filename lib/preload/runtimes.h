/* What particular language runtimes need. */
#ifndef GBTAPE_PRELOAD_RUNTIMES_H
#define GBTAPE_PRELOAD_RUNTIMES_H

#include <stdbool.h>

/*
 * Whether a nanosleep by that code is a runtime waiting a moment for its own threads. That happens
 * by chance, so it must not move the clock. The JVM's Thread.sleep does not come this way.
 */
bool runtimes_sleep_is_work(const void *caller);

/* Where in a runtime's own code a reading of the clock comes from; NULL if it is the bot's. */
const void *runtimes_inner_reader(const void *caller, const void *const *frame);

#endif
