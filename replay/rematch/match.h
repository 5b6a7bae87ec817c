/* Plays one seeded match in the world: starts the bots, records them, and says how it went. */
#ifndef GBTAPE_REPLAY_REMATCH_MATCH_H
#define GBTAPE_REPLAY_REMATCH_MATCH_H

#include "replay/rematch/match_outcome.h"
#include "replay/rematch/match_plan.h"

struct match_request {
    const struct match_plan *plan;
    int64_t seed;     /* of the world and of every bot, except one that goes on from the tape */
    const char *path; /* of a new tape for the match; may be NULL */
    struct play_options play;        /* the first bot's; without a command, clients can connect */
    const struct endpoint *endpoint; /* where its ports are; NULL for free ones */
    bool shows_progress;

    /* For fuzz. A bot that leaves the match then fails, and the tape is marked as derived. */
    void (*vary)(void *context, struct game_server *server, int64_t time_us); /* before each tick */
    void *context;
    struct bot_outcome *first_bot; /* if given, it gets how that bot did; free it either way */
};

/* A match of that bot at full speed, with no tape. */
struct match_request match_request_new(const struct match_plan *plan, const struct bot_options *bot,
                                       int64_t seed);

/*
 * A bot that fails is in the outcome. False if a bot could not be started or the tape written, or
 * at a stop request, unless that is how the user ends a match of clients. Free the outcome either
 * way.
 */
bool match_play(const struct match_request *request, struct match_outcome *outcome,
                struct error *error);

#endif
