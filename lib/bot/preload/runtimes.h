/* What particular language runtimes need. */
#ifndef GBTAPE_BOT_PRELOAD_RUNTIMES_H
#define GBTAPE_BOT_PRELOAD_RUNTIMES_H

#include <stdbool.h>

/*
 * Whether a nanosleep by that code is a runtime waiting a moment for its own threads. That happens
 * by chance, so it must not move the clock. The JVM's Thread.sleep does not come this way.
 */
bool runtimes_sleep_is_work(const void *caller);

/* Whether a runtime reads the monotonic clock for itself, which it does as often as chance has it.
 */
bool runtimes_reading_is_own(const void *caller, const void *const *frame);

#endif
