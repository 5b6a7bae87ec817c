#include "replay/server/pace.h"

static const double LONGEST_DELAY_US = 1e18;

int64_t pace_due_us(const struct pace *pace, int64_t tape_us)
{
    if (tape_us <= pace->anchor_tape_us)
        return pace->anchor_real_us;
    return pace->anchor_real_us +
           (int64_t)fmin((double)(tape_us - pace->anchor_tape_us) / pace->speed, LONGEST_DELAY_US);
}

void pace_change_speed(struct pace *pace, double speed, int64_t tape_us, int64_t now_us)
{
    pace->speed = speed;
    pace->anchor_real_us = now_us;
    /* What lies before a cut's first paced read has no schedule. */
    if (tape_us > pace->anchor_tape_us)
        pace->anchor_tape_us = tape_us;
}

void pace_resume(struct pace *pace, int64_t tape_us, int64_t now_us)
{
    if (pace_due_us(pace, tape_us) < now_us)
        pace_change_speed(pace, pace->speed, tape_us, now_us);
}
