#include "analyze/read/run_facts.h"

#include "lib/tape/read/runs.h"
#include "lib/util/clock.h"

static int compare_delays(const void *first, const void *second)
{
    const int64_t a = ((const struct read_delay *)first)->time_us;
    const int64_t b = ((const struct read_delay *)second)->time_us;

    return (a > b) - (a < b);
}

static void add_delay(struct run_facts *facts, const struct run_event *event, bool *is_sorted)
{
    *is_sorted &= facts->delays.count == 0 || ARRAY_LAST(&facts->delays).time_us <= event->time_us;
    ARRAY_PUSH(&facts->delays,
               (struct read_delay){event->time_us, clock_earlier(event->amount, event->time_us)});
}

/* run_read_setup would also unpack the run's files and timings. */
void run_facts_update(struct run_facts *facts, struct tape *tape, const struct run *run)
{
    struct run_setup setup = run_setup_new(run_settings_unstored());
    struct run_event event;
    bool is_sorted = true;

    facts->run = *run;
    while (run_next_event(tape, run, &facts->events_read, &event)) {
        if (event.kind == RUN_SETTING)
            run_setup_add_event(&setup, &event);
        else if (event.kind == RUN_DELAY && event.amount > 0)
            add_delay(facts, &event, &is_sorted);
    }
    if (!is_sorted)
        ARRAY_SORT(&facts->delays, compare_delays);
    facts->is_simulated |= setup.settings.is_simulated != 0;
    run_setup_free(&setup);
}

void run_facts_free(struct run_facts *facts)
{
    free(facts->delays.items);
}

int64_t run_facts_delay_us(const struct run_facts *facts, int64_t time_us)
{
    if (facts == NULL || facts->delays.count == 0)
        return 0;
    const struct read_delay *const found =
        bsearch(&(struct read_delay){.time_us = time_us}, facts->delays.items, facts->delays.count,
                sizeof *found, compare_delays);

    return found != NULL ? found->amount_us : 0;
}
