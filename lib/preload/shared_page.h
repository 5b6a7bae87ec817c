/*
 * The memory that gbtape shares with the library that it preloads into each of a bot's processes.
 *
 * Under virtual time a thread that is to wait publishes its deadline in a slot, and blocks with no
 * real timeout. gbtape moves the clock only while the bot is idle. To end a wait it marks the slot
 * as expired, sets the slot's timespec to the past, and sends the thread WAKE_SIGNAL.
 *
 * Times are run time, which is 0 when the bot starts. The bot can write all of this, so gbtape
 * checks what it reads.
 */
#ifndef GBTAPE_PRELOAD_SHARED_PAGE_H
#define GBTAPE_PRELOAD_SHARED_PAGE_H

#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#include "lib/net/address.h"
#include "lib/util/clock.h"

/* The environment variable that holds its path. */
#define SHARED_PAGE_VARIABLE "GBTAPE_PAGE"

/* Debuggers pass it on in silence, and a process without a handler ignores it. */
#define WAKE_SIGNAL SIGURG

enum {
    MOST_WAITS = 4096,
    MOST_REDIRECTS = 32,
    MOST_PEERS = 64,
    RECENT_SOCKETS = 256,
    CONDITION_BUCKETS = 4096,
};

/* The wait status of an attached process that has not called exit. No signal has this number. */
enum { STATUS_OF_UNKNOWN_SIGNAL = 126 };

/* The low bits of a slot's ticket. The rest counts its uses, so that no two waits have the same. */
enum wait_state {
    WAIT_FREE,
    WAIT_CLAIMED,
    WAIT_BLOCKED,
    WAIT_EXPIRED,
    WAIT_WORKING, /* blocked in real time as part of its work, so the bot is not idle */
    WAIT_STATE_MASK = 7,
};

struct wait_slot {
    _Atomic uint64_t ticket;
    pid_t thread;
    int32_t condition_bucket; /* of the condition variable that it waits on, or -1 */
    int64_t deadline_us;      /* can be NEVER */
    int64_t since_us;
    struct timespec real_deadline; /* what glibc is given: in the far future until it expires */
};

/* A connection to `from` goes to `to`. A wildcard stands for any host. */
struct redirect {
    struct address from;
    struct address to;
};

struct shared_page {
    /* Set before the bot starts. */
    bool has_virtual_time;
    bool sets_random;
    int64_t seed;
    int64_t monotonic_origin_us;
    uid_t owner;
    ino_t pid_namespace;
    pid_t attached_process; /* 0 for a bot that gbtape started itself */
    size_t redirect_count;
    struct redirect redirects[MOST_REDIRECTS];

    /* Written by gbtape. */
    _Atomic int64_t now_us;
    _Atomic int64_t wall_origin_us;
    _Atomic bool is_playing;        /* its last read was no part of a handshake */
    _Atomic int64_t real_origin_us; /* live: the real monotonic time at run time 0; otherwise 0 */

    /* Written by the bot. */
    _Atomic int attached_wait_status; /* which only its parent could ask the kernel for */
    _Atomic bool has_debugger;        /* among its processes */
    _Atomic int java_suspensions;     /* that a JVM's debugger has yet to resume */
    _Atomic uint64_t random_streams;  /* how many have been handed out */
    _Atomic uint64_t socket_count;
    _Atomic uint64_t game_sockets[RECENT_SOCKETS];     /* a ring of the inodes of those to gbtape */
    _Atomic uint64_t own_ports[(UINT16_MAX + 1) / 64]; /* a bit for each that it listens on */
    /* Peers are servers other than the game and its own. These times are real, or 0 for none. */
    _Atomic int64_t peer_connected_at_us;
    _Atomic uint64_t peer_count;
    _Atomic int64_t peer_asked_at_us[MOST_PEERS];          /* the first write since the last read */
    _Atomic uint32_t condition_signals[CONDITION_BUCKETS]; /* by a hash of the address */
    _Atomic size_t slots_used;                             /* none beyond these ever was */
    struct wait_slot slots[MOST_WAITS];
};

/* The latest of its questions that a peer has yet to answer; 0 for none. */
static inline int64_t shared_page_peer_asked_at_us(const struct shared_page *page)
{
    int64_t latest_us = 0;

    for (size_t i = 0; page->peer_count > 0 && i < MOST_PEERS; i++)
        latest_us = clock_later(latest_us, page->peer_asked_at_us[i]);
    return latest_us;
}

static inline enum wait_state ticket_state(uint64_t ticket)
{
    return (enum wait_state)(ticket & WAIT_STATE_MASK);
}

static inline uint64_t ticket_with_state(uint64_t ticket, enum wait_state state)
{
    return (ticket & ~(uint64_t)WAIT_STATE_MASK) | state;
}

#endif
