/* When each read is due. All are reckoned from one anchor, so lateness does not add up. */
#ifndef GBTAPE_REPLAY_SERVER_PACE_H
#define GBTAPE_REPLAY_SERVER_PACE_H

#include <math.h>
#include <stdint.h>

#define SPEED_MAX INFINITY

/* For a bot that gbtape starts: the most, or real speed if it is not in lockstep. */
#define SPEED_DEFAULT 0

struct pace {
    double speed;
    int64_t anchor_tape_us;
    int64_t anchor_real_us;
};

int64_t pace_due_us(const struct pace *pace, int64_t tape_us);

/* After a hold-up: if that read is overdue, it becomes due now, and the rest follow from there. */
void pace_resume(struct pace *pace, int64_t tape_us, int64_t now_us);

/* From the read at `tape_us`, which counts as sent now. */
void pace_change_speed(struct pace *pace, double speed, int64_t tape_us, int64_t now_us);

#endif
