/*
 * The memory that gbtape shares with the library that it preloads into each of a bot's processes.
 * It is one file that all of them map, and their only means of talking.
 *
 * The clock. `now_us` is the bot's time, and every clock that the bot asks is answered from it.
 * Only gbtape moves it, normally while the bot is idle. So thinking takes no time, and a replay can
 * skip the time in which nothing happens.
 *
 * A timed wait. The thread claims a slot, writes its deadline there, and blocks with no real
 * timeout. When gbtape has moved the clock to that deadline, it marks the slot as expired, sets the
 * slot's timespec to the past, and sends the thread WAKE_SIGNAL. The signal ends a poll or a sleep.
 * A wait on a condition variable starts again after a signal, reads the timespec anew, and times
 * out. The wait may also end by itself at any moment, so a slot changes state only by a
 * compare-and-swap of its ticket, and exactly one side wins.
 *
 * Timings. Live, a thread may think for longer than the match can wait. It then reads the real
 * time, or is paused at its next call while other events go first (lib/bot/schedule/lockstep.h).
 * Each such moment is a `struct timing`. Live, the threads add them to `new_timings`, from where
 * gbtape stores them on the tape. In a replay they follow this struct in the file, and each thread
 * looks up its own.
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
#include "lib/preload/timing.h"
#include "lib/preload/user_files.h"
#include "lib/util/clock.h"

/* The environment variable that holds its path. */
#define SHARED_PAGE_VARIABLE "GBTAPE_PAGE"

/* The one that holds the options for a JVM, with spaces between them. */
#define JAVA_OPTIONS_VARIABLE "GBTAPE_JAVA_OPTIONS"

/* Debuggers pass it on in silence, and a process without a handler ignores it. */
#define WAKE_SIGNAL SIGURG

enum {
    MOST_WAITS = 4096,
    MOST_REDIRECTS = 32,
    MOST_PEERS = 64,
    RECENT_SOCKETS = 256,
    CONDITION_BUCKETS = 4096,
    MOST_OVERLAPS = 64,
    NEW_TIMINGS = 2048,
    MOST_PROCESSES = 1024,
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

/* What ends a wait, beside its deadline. A value from 0 up is the bucket of a condition variable.
 */
enum wait_cause {
    ENDED_BY_ANYTHING = -1,
    ENDED_BY_NOTHING = -2,      /* a sleep */
    ENDED_BY_GBTAPE_ALONE = -3, /* a live pause, which has no deadline */
};

struct wait_slot {
    _Atomic uint64_t ticket;
    pid_t thread;
    int32_t cause;                        /* an enum wait_cause, or a bucket */
    _Atomic bool is_for_interpreter_lock; /* of Python: its timeout has the holder let go */
    int64_t deadline_us;                  /* can be NEVER */
    int64_t since_us;
    struct timespec real_deadline; /* what glibc is given: in the far future until it expires */
};

/* A connection to `from` goes to `to`. A wildcard stands for any host. */
struct redirect {
    struct address from;
    struct address to;
};

/* A thread that has been busy since that time, while the clock has moved on. */
struct overlap {
    _Atomic pid_t thread; /* 0 for none */
    int64_t since_us;
};

/* A program that has started, or a process that has taken a stream of random bytes. */
struct process_entry {
    pid_t process;
    uint64_t program; /* hashes of its name, and of its whole command line */
    uint64_t command;
    uint64_t number; /* among the processes of that program, or of the stream */
    bool is_worker;  /* its parent runs the same program */
    bool has_ended;
};

struct process_log {
    _Atomic size_t count;
    struct process_entry entries[MOST_PROCESSES];
};

struct shared_page {
    /* Set before the bot starts. */
    bool has_virtual_time;
    bool sets_random;
    bool is_live;
    bool is_exact; /* live, an exact replay matters more than the match */
    int64_t clock_spacing_us;
    int64_t most_oversleep_us;
    size_t timing_count;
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

    _Atomic bool records_timings;         /* live: from now on the match comes first */
    _Atomic bool waits_for_class_loading; /* so such a step is left in lockstep */
    _Atomic bool wants_pause;
    _Atomic int64_t event_delay_us; /* by how much the clock was behind when the last event went */
    _Atomic int overlap_count;
    struct overlap overlaps[MOST_OVERLAPS]; /* a thread clears its own when it pauses */
    _Atomic uint64_t timings_taken;

    /* Written by the bot. */
    _Atomic int64_t class_loaded_at_us; /* by a JVM, the last time */
    _Atomic int64_t latest_timing_us;
    _Atomic uint64_t timings_begun;
    struct {
        _Atomic uint64_t number; /* from 1, once it is whole */
        struct timing timing;
    } new_timings[NEW_TIMINGS];              /* a ring */
    _Atomic int64_t first_missed_timing_us;  /* in a replay; NEVER if all have been met */
    _Atomic int64_t shares_key_generator_us; /* from when its own numbers depend on real ones */
    char launcher_fault[128]; /* a clause about the last program to be started without gbtape's
                                 variables */
    struct user_files files;
    struct process_log starts;
    struct process_log random_streams;
    _Atomic int attached_wait_status; /* which only its parent could ask the kernel for */
    _Atomic bool has_debugger;        /* among its processes */
    _Atomic int java_suspensions;     /* that a JVM's debugger has yet to resume */
    _Atomic uint64_t socket_count;
    _Atomic uint64_t game_sockets[RECENT_SOCKETS];     /* a ring of the inodes of those to gbtape */
    _Atomic pid_t game_processes[RECENT_SOCKETS];      /* which opened those */
    _Atomic uint64_t own_ports[(UINT16_MAX + 1) / 64]; /* a bit for each that it listens on */
    /* Peers are servers other than the game and its own. These times are real, or 0 for none. */
    _Atomic int64_t peer_connected_at_us;
    _Atomic uint64_t peer_count;
    _Atomic int64_t peer_asked_at_us[MOST_PEERS];          /* the first write since the last read */
    _Atomic uint32_t condition_signals[CONDITION_BUCKETS]; /* by a hash of the address */
    _Atomic size_t slots_used;                             /* none beyond these ever was */
    struct wait_slot slots[MOST_WAITS];

    struct timing timings[]; /* in the order of their threads, and then as they happened */
};

/* Threads race for who loads a class, so no count of their calls would hold in a replay. */
static inline bool shared_page_is_loading_classes(const struct shared_page *page)
{
    return page->waits_for_class_loading && page->class_loaded_at_us == page->now_us;
}

static inline bool shared_page_has_game_socket(const struct shared_page *page, uint64_t inode)
{
    for (size_t i = 0; i < page->socket_count && i < RECENT_SOCKETS; i++)
        if ((uint32_t)page->game_sockets[i] == (uint32_t)inode)
            return true;
    return false;
}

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
