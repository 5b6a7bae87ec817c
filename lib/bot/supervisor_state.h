/* What the files of the supervisor share. Nothing else includes this. */
#ifndef GBTAPE_BOT_SUPERVISOR_STATE_H
#define GBTAPE_BOT_SUPERVISOR_STATE_H

#include "lib/bot/failure/detector.h"
#include "lib/bot/schedule/live_turns.h"

struct supervisor {
    struct bot_options options;
    struct bot *bot;
    struct bot_clock clock;
    struct lockstep lockstep;
    struct live_turns live;
    struct cpu_meter cpu;
    const struct run_setup *setup;
    size_t endless_work_met;
    struct failure_detector detector;
    struct output_handler listener;
    bot_connection_list connections;
    int64_t controls; /* those that have been in force all along */
    bool has_overrun; /* in a replay, its timers have been run while it was busy */
    struct {
        int64_t real_us; /* 0 after a read */
        int64_t clock_us;
        int64_t waits_ended;
    } progress;          /* as it was when last measured */
    int64_t ready_at_us; /* what its clock showed when it was last ready */
};

/* Also asks the bot where its threads stand, for the report. */
void supervisor_fail_with_stacks(struct supervisor *supervisor, struct failure failure,
                                 const struct bot_connection *connection);

#endif
