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

slip_list run_read_slips(struct tape *tape, const struct run *run)
{
    slip_list slips = {0};
    struct run_event event;

    for (int64_t next = 0; run_next_event(tape, run, &next, &event);)
        if (event.kind == RUN_SLIP)
            ARRAY_PUSH(&slips, (struct slip){event.time_us, event.amount});
    return slips;
}
