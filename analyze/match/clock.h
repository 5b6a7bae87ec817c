/* Events carry no game time. It is worked out from their tape time and the batches around them. */
#ifndef GBTAPE_ANALYZE_MATCH_CLOCK_H
#define GBTAPE_ANALYZE_MATCH_CLOCK_H

#include "analyze/read/connection_facts.h"

/* The ticks of all of a match's connections. Game time and tape time both rise along them. */
struct game_clock {
    ARRAY(struct tick) ticks;
    double rate;
};

struct game_clock game_clock_make(const facts_list *connections);

/* Fills in the game time of each fact that has none, and came before that tape time. */
void game_clock_apply(const struct game_clock *clock, struct connection_facts *facts,
                      int64_t before_us);

/* Tape times. */
struct replay_window {
    int64_t from_us;
    int64_t to_us;
};

/* From ten seconds of game time before something that lasted `seconds`, to two after it. */
struct replay_window game_clock_window(const struct game_clock *clock, struct fact_time at,
                                       double seconds);

/* Game seconds to a second of the tape, from the first tick to the last. */
double ticks_rate(const struct tick *ticks, size_t count);

/* How many ticks are earlier than that. */
size_t ticks_before(const struct tick *ticks, size_t count, int64_t tape_us);

#endif
