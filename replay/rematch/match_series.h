/*
 * Plays many matches side by side, each in a process of its own. Outcomes are taken in the order of
 * the matches, so what a caller concludes does not depend on the number of cores.
 */
#ifndef GBTAPE_REPLAY_REMATCH_MATCH_SERIES_H
#define GBTAPE_REPLAY_REMATCH_MATCH_SERIES_H

#include "replay/rematch/match.h"

struct match_series {
    size_t count; /* the most that are played */
    size_t jobs;
    /*
     * Runs in the new process, and calls match_play. It can go on to work on the tape, and leave
     * what it finds in the outcome's `extra`.
     */
    bool (*play)(void *context, size_t index, struct match_outcome *outcome, struct error *error);
    /* Runs in this process. With false the series ends, and later matches are abandoned. */
    bool (*take)(void *context, size_t index, const struct match_outcome *outcome);
    void *context;
};

/* False at the first match that could not be played, and at a stop request. */
bool match_series_play(const struct match_series *series, struct error *error);

/*
 * How many matches of that bot to play at once, if the user has not said: one for each core, or
 * just one if the bot talks to another server. It plays a few seconds to find out.
 */
size_t match_series_choose_jobs(const struct match_plan *plan, const struct bot_options *bot);

#endif
