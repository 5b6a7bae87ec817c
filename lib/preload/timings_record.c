/* Live: lets a thread catch up with real time, and records when it did. */
#include <sched.h>
#include <unistd.h>

#include "lib/preload/call_counts.h"
#include "lib/preload/processes.h"
#include "lib/preload/thread_time.h"
#include "lib/preload/wait.h"

/*
 * Each timing makes a replay depend on the exact number of calls. So a thread's clock stands still
 * for a while, unless the thread is in a loop around it.
 */
static const int64_t LONGEST_LAG_US = 20 * MILLISECOND;
static const int64_t SHORTEST_LOOP_US = 4 * MILLISECOND;
static const int64_t LONGEST_MADE_UP_US = 50 * MILLISECOND;
/* On a busy machine, a thread is also behind for lack of a processor. Its next timer makes that up.
 */
static const int64_t LONGEST_WAIT_FOR_CPU_US = 500 * MILLISECOND;
static const int64_t STEP_US = MILLISECOND;
enum { FEWEST_READINGS_OF_A_LOOP = 3, STEPS_OF_A_LONG_LOOP = 64 };

/* About the thread's present work. */
static THREAD_LOCAL struct work {
    bool is_overlapped;
    bool has_timing;
    bool is_unconfirmed; /* its clock has stepped, and no other kind of call has been recorded since
                          */
    int64_t replayed_us; /* what a replay's clock would show by now */
    int64_t first_reading_real_us;
    int64_t first_lag_us;
    int64_t start_cpu_us;
    int64_t event_delay_us; /* gbtape's part of the lag, which the next timer makes up */
} work;

/* The processor time that the thread had used at a recent call. */
static THREAD_LOCAL int64_t last_cpu_us;

static void begin_work(struct timing *counts, int64_t since_us)
{
    *counts = (struct timing){.since_us = since_us};
    work = (struct work){.replayed_us = since_us,
                         .start_cpu_us = last_cpu_us,
                         .event_delay_us =
                             clock_earlier(preload_page()->event_delay_us, LONGEST_MADE_UP_US)};
}

static struct overlap *own_overlap(void)
{
    struct shared_page *const page = preload_page();
    const pid_t thread = page->overlap_count > 0 ? gettid() : 0;

    for (size_t i = 0; thread != 0 && i < MOST_OVERLAPS; i++)
        if (page->overlaps[i].thread == thread)
            return &page->overlaps[i];
    return NULL;
}

static void record(const struct timing *counts, enum call_kind kind, bool is_pause)
{
    struct shared_page *const page = preload_page();
    struct timing timing = *counts;
    const uint64_t index = page->timings_begun++;

    timing.thread = processes_thread_name();
    timing.time_us = work.replayed_us = thread_time_us();
    timing.kind = (uint8_t)kind;
    timing.is_pause = is_pause;
    thread_time_run_ahead(timing.time_us);
    page->latest_timing_us = timing.time_us;
    work.has_timing = true;
    work.is_unconfirmed = kind == CALL_CLOCK;
    while (index - page->timings_taken >= NEW_TIMINGS)
        sched_yield();
    page->new_timings[index % NEW_TIMINGS].timing = timing;
    page->new_timings[index % NEW_TIMINGS].number = index + 1;
}

static void pause_thread(struct timing *counts, enum call_kind kind)
{
    wait_pause_until(NEVER);
    /* gbtape may have taken the thread for a busy one up to the last moment. */
    struct overlap *const overlap = own_overlap();
    if (overlap != NULL) {
        overlap->thread = 0;
        preload_page()->overlap_count--;
    }
    const int64_t resumed_us = thread_time_event_us();
    record(counts, kind, true);
    begin_work(counts, resumed_us);
}

/* How far the thread's clock is to step. */
static int64_t step_us(const struct timing *counts, enum call_kind kind)
{
    const struct shared_page *const page = preload_page();
    const uint32_t readings = counts->calls[CALL_CLOCK];
    const int64_t real_us = preload_real_time_us(CLOCK_MONOTONIC) - page->real_origin_us;
    const int64_t loop_us = real_us - work.first_reading_real_us;
    const bool is_loop = kind == CALL_CLOCK && readings >= FEWEST_READINGS_OF_A_LOOP &&
                         (readings > thread_time_free_readings() ||
                          (page->is_playing && loop_us >= SHORTEST_LOOP_US));
    /* A budget is measured from its first reading, however late that was. */
    const int64_t lag_us =
        real_us - thread_time_us() - (is_loop ? work.first_lag_us : work.event_delay_us);
    const int64_t least_us =
        is_loop ? clock_later(STEP_US, loop_us / STEPS_OF_A_LONG_LOOP) : LONGEST_LAG_US;
    const bool must_step =
        lag_us >= least_us && (work.has_timing || lag_us >= LONGEST_WAIT_FOR_CPU_US ||
                               readings > thread_time_free_readings() ||
                               preload_real_time_us(CLOCK_THREAD_CPUTIME_ID) - work.start_cpu_us >=
                                   (is_loop ? SHORTEST_LOOP_US : LONGEST_LAG_US * 3 / 4));
    const int64_t step = must_step ? lag_us - lag_us % STEP_US : 0;

    if (kind == CALL_CLOCK && readings == 1) {
        work.first_reading_real_us = real_us;
        work.first_lag_us = lag_us + work.event_delay_us - step;
    }
    return step;
}

bool timings_record(struct timing *counts, enum call_kind kind)
{
    const struct shared_page *const page = preload_page();
    /* In this order, since gbtape notes an overlap before it moves the clock. */
    const int64_t event_us = thread_time_event_us();
    const struct overlap *const overlap = own_overlap();

    if (overlap == NULL ? counts->since_us != event_us
                        : !work.is_overlapped && counts->since_us < overlap->since_us)
        begin_work(counts, overlap != NULL ? overlap->since_us : event_us);
    work.is_overlapped = overlap != NULL;
    counts->calls[kind]++;
    if (kind != CALL_CLOCK || counts->calls[kind] == 1)
        last_cpu_us = preload_real_time_us(CLOCK_THREAD_CPUTIME_ID);
    /* A loop around the clock gets real time in any case, since a charge for each reading is far
     * more. */
    const bool is_in_long_loop =
        !page->is_exact && kind == CALL_CLOCK && counts->calls[kind] > thread_time_free_readings();
    if (overlap == NULL && !is_in_long_loop &&
        (!page->records_timings || shared_page_is_loading_classes(page)))
        return work.has_timing;
    if (kind >= CALL_POLL && (overlap != NULL || page->wants_pause)) {
        pause_thread(counts, kind);
        return true;
    }
    const int64_t step = kind <= CALL_POLL ? step_us(counts, kind) : 0;
    if (step > 0)
        thread_time_run_ahead(thread_time_us() + step);
    /* Without a timing, a replay would begin to charge for each reading here. */
    const bool has_no_free_readings =
        !work.has_timing && counts->calls[CALL_CLOCK] > thread_time_free_readings();
    if (step > 0 || has_no_free_readings ||
        (overlap != NULL && thread_time_us() > work.replayed_us) ||
        (work.is_unconfirmed && kind != CALL_CLOCK))
        record(counts, kind, false);
    return true;
}
