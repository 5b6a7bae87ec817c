/*
 * Counts the calls at which a thread can meet the rest of the bot or the game. Live, a thread that
 * is behind real time catches up at such a call, and that is recorded as a timing. In a replay, the
 * thread does the same at the same call.
 */
#ifndef GBTAPE_PRELOAD_CALLS_H
#define GBTAPE_PRELOAD_CALLS_H

#include "lib/preload/timing.h"
#include "lib/preload/wait.h"

/* Call it before the real call, and before working out a deadline. It may pause the thread. */
void calls_note(enum call_kind kind);

/* For a read or a write by the code at `caller`. */
void calls_note_transfer(int fd, const void *caller);

/* Returns the thread's time. `caller` is NULL for a runtime's own reading, which is not counted. */
int64_t calls_read_clock(const void *caller);

/* The next timed wait has a deadline that was worked out from a duration just now. */
void calls_note_relative_wait(void);

/* As wait_begin_until, for the deadline that the bot gave, and under any kind of clock. */
const struct timespec *calls_begin_timed_wait(struct wait *wait, clockid_t clock,
                                              const struct timespec *deadline,
                                              const void *condition);

#endif
