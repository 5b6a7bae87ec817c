#include "lib/tape/read/runs.h"

#include <inttypes.h>

#include "lib/tape/read/internal.h"

/* The most in a row, since a hostile tape can claim to have any number of events. */
enum { MOST_LOST_EVENTS = 1000 };

int64_t tape_run_count(const struct tape *tape)
{
    return (int64_t)tape->runs.count;
}

const struct run *tape_run(const struct tape *tape, int64_t id)
{
    return &tape->runs.items[id - 1];
}

bool run_next_event(struct tape *tape, const struct run *run, int64_t *next,
                    struct run_event *event)
{
    for (int lost = 0; *next < run->events && lost < MOST_LOST_EVENTS; lost++) {
        if (store_read_event(tape->store, run->first_event + (*next)++, event))
            return true;
        tape_add_flaw(tape, "run %" PRId64 ": some of its events are damaged or missing", run->id);
    }
    *next = run->events;
    return false;
}

struct run_settings run_read_settings(struct tape *tape, const struct run *run)
{
    struct run_setup setup = run_setup_new(run_settings_unstored());
    struct run_event event;

    for (int64_t next = 0; run_next_event(tape, run, &next, &event) && event.kind == RUN_SETTING;)
        run_setup_add_event(&setup, &event);
    return setup.settings;
}

struct run_setup run_read_setup(struct tape *tape, const struct run *run)
{
    struct run_setup setup =
        run_setup_new(run->id != 0 ? run_settings_unstored() : run_settings_new());
    struct run_event event;

    for (int64_t next = 0; run_next_event(tape, run, &next, &event);)
        if (!run_setup_add_event(&setup, &event))
            tape_add_flaw(tape, "run %" PRId64 ": one of its events makes no sense", run->id);
    return setup;
}
