/* The page that gbtape shares with the library that it preloads into a bot. */
#ifndef GBTAPE_BOT_SHARED_PAGE_H
#define GBTAPE_BOT_SHARED_PAGE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The environment variable that holds its path. */
#define SHARED_PAGE_VARIABLE "GBTAPE_PAGE"

struct shared_page {
    _Atomic int64_t unix_us;
    int64_t seed;
    bool sets_clock;
    bool sets_random;
};

#endif
