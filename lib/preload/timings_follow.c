/* In a replay: has a thread's clock step, or the thread pause, at the calls where it did so live.
 */
#include <string.h>

#include "lib/preload/call_counts.h"
#include "lib/preload/processes.h"
#include "lib/preload/thread_time.h"
#include "lib/preload/wait.h"

/* Far more than fits between two steps of the clock. A bot that works on has left the tape behind.
 */
static const int64_t MOST_CPU_AFTER_A_TIMING_US = SECOND / 2;

static THREAD_LOCAL struct place {
    uint64_t thread;
    size_t end;              /* of this thread's timings */
    size_t next[CALL_KINDS]; /* the first that it has yet to meet, of each kind */
    bool has_met_one;        /* in its present work */
    int64_t cpu_then_us;
} place;

static size_t first_timing_from(uint64_t thread)
{
    const struct shared_page *const page = preload_page();
    size_t low = 0;

    for (size_t high = page->timing_count; low < high;) {
        const size_t middle = low + (high - low) / 2;

        if (page->timings[middle].thread < thread)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void find_own_timings(void)
{
    const uint64_t thread = processes_thread_name();

    if (place.thread == thread)
        return;
    place = (struct place){.thread = thread, .end = first_timing_from(thread + 1)};
    for (size_t kind = 0; kind < CALL_KINDS; kind++)
        place.next[kind] = first_timing_from(thread);
}

static void note_miss(const struct timing *timing)
{
    struct shared_page *const page = preload_page();

    if (timing->since_us < page->first_missed_timing_us)
        page->first_missed_timing_us = timing->since_us;
}

/* The next of that kind whose time has not passed; or NULL. */
static const struct timing *next_timing(size_t kind)
{
    for (size_t *const next = &place.next[kind]; *next < place.end; ++*next) {
        const struct timing *const timing = &preload_page()->timings[*next];

        if (timing->kind == kind && timing->time_us >= thread_time_event_us())
            return timing;
        if (timing->kind == kind)
            note_miss(timing);
    }
    return NULL;
}

/* Counting begins anew with each event, but not while a timing of earlier work is still to come. */
static int64_t counting_start_us(bool *is_timing_ahead)
{
    int64_t since_us = NEVER;

    for (size_t kind = 0; kind < CALL_KINDS; kind++) {
        const struct timing *const timing = next_timing(kind);

        if (timing != NULL)
            since_us = clock_earlier(since_us, timing->since_us);
    }
    *is_timing_ahead = since_us <= thread_time_event_us();
    return clock_earlier(since_us, thread_time_event_us());
}

static void meet(const struct timing *timing, const struct timing *counts)
{
    if (timing->calls[CALL_CLOCK] != counts->calls[CALL_CLOCK] ||
        timing->calls[CALL_GAME] != counts->calls[CALL_GAME] ||
        timing->calls[CALL_FILE] != counts->calls[CALL_FILE])
        note_miss(timing);
    place.next[timing->kind]++;
    place.has_met_one = true;
    place.cpu_then_us = preload_real_time_us(CLOCK_THREAD_CPUTIME_ID);
    if (timing->is_pause)
        wait_pause_until(timing->time_us);
    thread_time_run_ahead(timing->time_us);
}

bool timings_follow(struct timing *counts, enum call_kind kind)
{
    bool is_timing_ahead = false;

    find_own_timings();
    const int64_t since_us = counting_start_us(&is_timing_ahead);
    if (counts->since_us != since_us) {
        *counts = (struct timing){.since_us = since_us};
        place.has_met_one = false;
    }
    counts->calls[kind]++;
    for (const struct timing *timing; (timing = next_timing(kind)) != NULL &&
                                      timing->since_us == since_us &&
                                      timing->calls[kind] <= counts->calls[kind];)
        meet(timing, counts);
    place.has_met_one =
        place.has_met_one &&
        (is_timing_ahead || preload_real_time_us(CLOCK_THREAD_CPUTIME_ID) - place.cpu_then_us <
                                MOST_CPU_AFTER_A_TIMING_US);
    return is_timing_ahead || place.has_met_one;
}
