/* Every way of asking the time. */
#ifndef GBTAPE_PRELOAD_CLOCKS_H
#define GBTAPE_PRELOAD_CLOCKS_H

#include <stdbool.h>
#include <time.h>

/* False if the bot is to have the real clock. */
bool clocks_read(clockid_t clock, const void *caller, struct timespec *now);

#endif
