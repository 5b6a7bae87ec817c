/* The page that gbtape shares with the library that it preloads into a bot. */
#ifndef GBTAPE_BOT_SHARED_PAGE_H
#define GBTAPE_BOT_SHARED_PAGE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The environment variable that holds its path. */
#define WORLD_VARIABLE "GBTAPE_WORLD"

struct world {
    _Atomic int64_t unix_us;
    int64_t seed;
    bool sets_clock;
    bool sets_random;
};

#endif
