/*
 * The CPU time that a bot takes for a batch. Thinking takes no game time in a replay or a rematch,
 * so only this shows a bot that has become too slow for the real game.
 *
 * It is the time of all the bot's threads and processes together, as if they shared one core. A
 * runtime's compilers do not count. Nor does anything up to the end of the first batch, since a bot
 * may take long to start.
 */
#ifndef GBTAPE_BOT_SCHEDULE_CPU_TIME_H
#define GBTAPE_BOT_SCHEDULE_CPU_TIME_H

#include "lib/util/buffer.h"
#include "lib/util/clock.h"

/* Zeroed, nothing has been measured. */
struct cpu_time {
    int64_t batches;
    int64_t total_us;
    int64_t longest_us;
    int64_t late_us;   /* spent on batches that took longer than it was until the next one */
    int64_t played_us; /* the tape time that these batches cover */
};

/* Zeroed, it has yet to be read. */
struct cpu_meter {
    struct cpu_time time;
    bool has_reading;
    int64_t batch, used_us, tape_us; /* at the last reading */
};

/* When the bot has dealt with the batch that came at `tape_us`. `used_us` is its time so far. */
void cpu_meter_read(struct cpu_meter *meter, int64_t batch, int64_t used_us, int64_t tape_us);

void cpu_time_add(struct cpu_time *sum, struct cpu_time more);

/* For a batch; NaN if there was none. */
double cpu_time_mean_ms(struct cpu_time time);

/* Whether it would spend less than a quarter of a real match on batches that it answers late. */
bool cpu_time_keeps_up(struct cpu_time time);

/* As in "0.42 ms on average, and 12 ms at most". */
void cpu_time_append(struct cpu_time time, struct buffer *out);

/* An indented line for a report; nothing if there was no batch. */
void cpu_time_append_line(struct cpu_time time, struct buffer *out);

#endif
