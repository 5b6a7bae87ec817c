/* Fires the timers of a bot that plays live, each when real time has reached it. */
#ifndef GBTAPE_BOT_SCHEDULE_LIVE_TIMERS_H
#define GBTAPE_BOT_SCHEDULE_LIVE_TIMERS_H

#include "lib/bot/schedule/bot_clock.h"

/* Set `clock`, `record` and `context`, and zero the rest. */
struct live_timers {
    struct bot_clock *clock;
    void (*record)(void *context, const struct run_event *event); /* what a replay must know */
    void *context;

    int64_t behind_since_us; /* 0 while no timer is overdue */
    int64_t peer_contact_us; /* the latest that has been seen */
};

/* With the bot ready: gives it a timer that is due. False if there is none, so a read can go. */
bool live_timers_fire(struct live_timers *timers, int64_t now_us);

/* With the bot ready and nothing to give it: when to look at it again. */
int64_t live_timers_rest(struct live_timers *timers, int64_t now_us);

#endif
