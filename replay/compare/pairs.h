/* What the matches of a comparison have shown so far. */
#ifndef GBTAPE_REPLAY_COMPARE_PAIRS_H
#define GBTAPE_REPLAY_COMPARE_PAIRS_H

#include "lib/stats/difference.h"
#include "replay/compare/options.h"
#include "replay/rematch/match_outcome.h"

/* How a match went. It owns its buffers. */
struct played_match {
    struct match_outcome outcome;
    match_figure_list figures; /* the deciding one first */
    bool base_fails_alike;     /* if the new bot failed: so does the base, on that match's tape */
};

struct match_pair {
    struct match_outcome outcomes[COMPARED_BOTS];
    bool base_fails_alike;
};

/* The base's value is `first`. Both are NaN for a pair whose matches cannot be set side by side. */
struct figure_series {
    struct match_figure figure; /* without its value */
    ARRAY(struct figure_pair) values;
};

/* Zeroed, there are none. */
struct pairs {
    ARRAY(struct match_pair) list;
    ARRAY(struct figure_series)
    figures; /* the deciding one first; each has a value for each pair */
};

/* Takes over both matches. */
void pairs_add(struct pairs *pairs, struct played_match matches[COMPARED_BOTS]);

/* Whether the bot itself failed or left, and not one of --against. */
bool match_was_broken_off(const struct match_outcome *outcome);

/* Whether one of --against did so in either match. Such a pair shows nothing. */
bool pair_is_void(const struct match_pair *pair);

/* A changed bot has other line numbers and messages, so those do not count. */
bool failures_are_alike(const struct failure *a, const struct failure *b);

size_t pairs_count_broken_off(const struct pairs *pairs, enum compared_bot bot);
struct cpu_time pairs_cpu_time(const struct pairs *pairs, enum compared_bot bot);

void played_match_free(struct played_match *match);
void pairs_free(struct pairs *pairs);

#endif
