/* How one match in the world went, in numbers and in words. */
#ifndef GBTAPE_REPLAY_REMATCH_MATCH_OUTCOME_H
#define GBTAPE_REPLAY_REMATCH_MATCH_OUTCOME_H

#include "lib/util/clock.h"
#include "replay/rematch/match_score.h"
#include "replay/server/bot_run.h"
#include "replay/source/simulated_game.h"

struct match_outcome {
    int64_t seed;
    double seconds; /* of game time, in the world */
    bool has_tape;
    bool has_peers;         /* a bot talked to other servers than the game */
    bool has_left_early;    /* a bot has, which ended the match; it need not have failed */
    uint32_t commands_hash; /* of all that it sent, by batch, if `play.logs_commands` */
    struct failure failure; /* of the first bot that failed, if any did */
    size_t failed_bot; /* or that left: 0 for the first, or its place among --against, from 1 */
    int64_t failed_at_us;
    struct match_score score; /* that the first bot has made since the world took over */
    struct cpu_time cpu;      /* the first bot's */

    struct buffer summary; /* one line, without its end: the scores, or the failure */
    struct buffer report;  /* lines about the failure, with the command that shows it again */
    struct buffer notes;   /* lines about what was odd or is not modelled */
    struct buffer extra;   /* the caller's own; see match_series.h */
};

/* From a game that is over, and its parts. `path` is that of its tape, if it has one. */
void match_outcome_fill(struct match_outcome *outcome, const struct simulated_game *game,
                        struct bot_part *parts, const char *path);

/* As bytes, to pass it from one process to another. */
void match_outcome_pack(const struct match_outcome *outcome, struct buffer *out);
struct match_outcome match_outcome_unpack(struct span bytes);

void match_outcome_free(struct match_outcome *outcome);

static inline struct clock_text match_duration(double seconds)
{
    return clock_duration(llrint(seconds * SECOND));
}

#endif
