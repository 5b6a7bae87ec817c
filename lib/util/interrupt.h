/* Turns the signals that ask a program to stop into something that a loop can poll for. */
#ifndef GBTAPE_UTIL_INTERRUPT_H
#define GBTAPE_UTIL_INTERRUPT_H

#include <poll.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "lib/util/error.h"

/* From now on SIGINT, SIGTERM and SIGHUP only request a stop. A forked child calls it too. */
void interrupt_catch(void);

bool interrupt_requested(void);

/* For long jobs: fails once a stop has been requested. */
static inline bool interrupt_check(struct error *error)
{
    return !interrupt_requested() || FAIL(error, "interrupted");
}

/* poll(2) until a monotonic deadline or NEVER. Also returns at a stop request. */
void interrupt_poll(struct pollfd *fds, size_t count, int64_t deadline_us);

#endif
