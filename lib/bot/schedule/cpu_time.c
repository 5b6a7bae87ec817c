#include "lib/bot/schedule/cpu_time.h"

#include <math.h>

void cpu_meter_read(struct cpu_meter *meter, int64_t batch, int64_t used_us, int64_t tape_us)
{
    /* The time of a process that ends is rounded down, so the total can seem to fall. */
    const int64_t spent_us = clock_later(used_us - meter->used_us, 0);
    const int64_t played_us = tape_us - meter->tape_us;
    const int64_t batches = batch - meter->batch;

    if (meter->has_reading && batches > 0)
        cpu_time_add(&meter->time,
                     (struct cpu_time){batches, spent_us, spent_us / batches,
                                       spent_us > played_us ? spent_us : 0, played_us});
    *meter = (struct cpu_meter){meter->time, true, batch, meter->used_us + spent_us, tape_us};
}

void cpu_time_add(struct cpu_time *sum, struct cpu_time more)
{
    sum->batches += more.batches;
    sum->total_us += more.total_us;
    sum->longest_us = clock_later(sum->longest_us, more.longest_us);
    sum->late_us += more.late_us;
    sum->played_us += more.played_us;
}

double cpu_time_mean_ms(struct cpu_time time)
{
    return time.batches > 0 ? (double)time.total_us / (double)(time.batches * MILLISECOND) : NAN;
}

bool cpu_time_keeps_up(struct cpu_time time)
{
    return 4 * time.late_us <= time.played_us;
}

static int decimals_for(double milliseconds)
{
    return (milliseconds < 10) + (milliseconds < 1);
}

void cpu_time_append(struct cpu_time time, struct buffer *out)
{
    const double mean_ms = cpu_time_mean_ms(time);
    const double longest_ms = (double)time.longest_us / (double)MILLISECOND;

    buffer_printf(out, "%.*f ms on average, and %.*f ms at most%s", decimals_for(mean_ms), mean_ms,
                  decimals_for(longest_ms), longest_ms,
                  cpu_time_keeps_up(time) ? "" : ", which is too slow for the real game");
}

void cpu_time_append_line(struct cpu_time time, struct buffer *out)
{
    if (time.batches == 0)
        return;
    buffer_printf(out, "  CPU time for a batch: ");
    cpu_time_append(time, out);
    buffer_printf(out, ".\n");
}
