/*
 * gbtape's side of the bot's clock and of its timed waits. Times here are tape time, which live is
 * the real monotonic time. The clock never goes back.
 */
#ifndef GBTAPE_BOT_SCHEDULE_BOT_CLOCK_H
#define GBTAPE_BOT_SCHEDULE_BOT_CLOCK_H

#include "lib/bot/process/bot.h"
#include "lib/tape/run_setup.h"

/* Set `bot`, `start_us`, `offset_us` and `setup`, and zero the rest. */
struct bot_clock {
    struct bot *bot;
    int64_t start_us;              /* the tape time at run time 0 */
    int64_t offset_us;             /* from the page's run time to tape time */
    const struct run_setup *setup; /* with the slips that were recorded */
    size_t next_slip;
    int64_t waits_ended;
};

int64_t bot_clock_now_us(const struct bot_clock *clock);

/* How much time has passed on the bot's monotonic clock, which stands during a slip or a skip. */
int64_t bot_clock_elapsed_us(const struct bot_clock *clock);

/* In a replay: the earliest tape time at which the bot's clock had reached that run time. */
int64_t bot_clock_tape_time_us(const struct bot_clock *clock, int64_t run_time_us);

/* NEVER if no thread waits for a time. */
int64_t bot_clock_next_timer_us(const struct bot_clock *clock);

/*
 * Moves up to the first wait that is over by then, and ends it. Of equal ones, that which began
 * first; then by their threads' ranks. False if there is none.
 */
bool bot_clock_fire_timer(struct bot_clock *clock, int64_t by_us);

/* The same while the tape waits for the bot, so that the slips up to that time are not yet due. */
bool bot_clock_fire_timer_off_tape(struct bot_clock *clock, int64_t by_us);

/* Ends every wait that is over by then. The clock stays: each thread sees its own deadline. */
void bot_clock_fire_together(struct bot_clock *clock, int64_t by_us);

/* Live: lets a paused thread go on at that time. False if there is none. */
bool bot_clock_resume(struct bot_clock *clock, int64_t time_us);

struct waiting_threads {
    int64_t first_timer_us;     /* or NEVER */
    int64_t first_own_timer_us; /* of those that are not the runtime's */
    size_t due;                 /* timers, by the time that was asked about */
    size_t paused;
};

struct waiting_threads bot_clock_survey(const struct bot_clock *clock, int64_t by_us);

void bot_clock_set(struct bot_clock *clock, int64_t time_us);

/* Lets tape time pass while the bot's clocks stand. */
void bot_clock_slip(struct bot_clock *clock, int64_t amount_us);

/* As if the machine slept until `lead_us` before that time: only the wall clock moves. */
void bot_clock_skip(struct bot_clock *clock, int64_t time_us, int64_t lead_us);

/* Lets threads that wait for Python's lock go on, at the present time. False if there are none. */
bool bot_clock_end_lock_waits(struct bot_clock *clock);

#endif
