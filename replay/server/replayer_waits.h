/*
 * A replayer whose next step is due, but which lacks something: the bot's connection, a command of
 * the handshake, or room in the socket. It waits while the other replayers go on and the bot's
 * timers run. Under virtual time, how long it has waited is measured on the bot's clock.
 */
#ifndef GBTAPE_REPLAY_SERVER_REPLAYER_WAITS_H
#define GBTAPE_REPLAY_SERVER_REPLAYER_WAITS_H

#include "replay/server/replayer.h"

/* Returns whether it has to wait. */
bool replayer_begin_wait(struct replayer *replayer, int64_t time_us);

/* Ends the wait if it is over, and returns whether it was. `time_us` is the tape time now. */
bool replayer_end_wait(struct replayer *replayer, int64_t time_us);

/*
 * For when no replayer can go on: gives the bot a timer, or gives up on it. Returns the real time
 * at which to look again.
 */
int64_t replayer_wait_on(struct replayer *replayer);

/* Whether it goes on by itself if what it waits for does not come. */
bool replayer_can_do_without(const struct replayer *replayer);

/* In the world nobody knows which connections a bot will open, so its session waits for a player.
 */
struct join_wait {
    int64_t since_us; /* tape time */
    int64_t since_real_us;
    bool has_connected;
};

/* Returns 0 if the world may tick at that time, or else the real time at which to ask again. */
int64_t join_wait_on(struct join_wait *wait, struct supervisor *supervisor, int64_t tick_us,
                     int64_t patience_us);

#endif
