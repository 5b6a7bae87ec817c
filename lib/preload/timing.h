/* One moment at which a thread of a live bot fell out of lockstep, and when it went on. */
#ifndef GBTAPE_PRELOAD_TIMING_H
#define GBTAPE_PRELOAD_TIMING_H

#include <stdbool.h>
#include <stdint.h>

/*
 * A moment is named by how many calls the thread had made. Each kind is counted apart, so that a
 * call which comes by chance, such as a wait for a lock, does not shift the others.
 */
enum call_kind {
    /* A thread may hold its runtime's locks at these two, so it is never paused there. */
    CALL_CLOCK,
    CALL_TIMED_WAIT,
    CALL_POLL, /* a poll or a sleep */
    CALL_GAME, /* a read or a write on a connection to the game */
    CALL_FILE, /* one on a file, or on standard output or error */
    CALL_KINDS
};

struct timing {
    uint64_t thread;  /* the same in every run */
    int64_t since_us; /* when the counting began */
    int64_t time_us;  /* what the thread's clock showed after the call */
    uint32_t calls[CALL_KINDS];
    uint8_t kind;  /* of the call */
    bool is_pause; /* all other threads saw that time come first */
};

#endif
