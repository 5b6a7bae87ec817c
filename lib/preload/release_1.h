/*
 * Where a bot must still get what release 1 gave it, or it would fail what that release saved.
 * Beside the stepping clock, that is all of these.
 */
#ifndef GBTAPE_PRELOAD_RELEASE_1_H
#define GBTAPE_PRELOAD_RELEASE_1_H

#include "lib/preload/preload.h"

/* Every process draws from the first random stream, and a forked one goes on where it was. */
static inline bool release_1_shares_random_stream(void)
{
    return preload_page()->is_release_1;
}

/* Only getrandom and getentropy draw from it. Other sources are real. */
static inline bool release_1_leaves_other_sources_real(void)
{
    return preload_page()->is_release_1;
}

/* The deadlines of futexes, joins, message queues and a rwlock's clock functions are not moved. */
static inline bool release_1_leaves_rare_deadlines_alone(void)
{
    return preload_page()->is_release_1;
}

#endif
