/*
 * What a comparison's pairs add up to. The first of these that holds decides:
 *
 *   1. The new bot breaks off clearly more matches than the base, or never connects.
 *   2. It no longer keeps up with the game, and the base did.
 *   3. Both have sent the same commands all along.
 *   4. The base breaks off most matches, and the new bot clearly fewer.
 *   5. The sequential test on the deciding figure has a verdict.
 *
 * One failure does not end a comparison, since the base may have the same rare bug. But if the
 * comparison ends and the base has not shown that bug, the new bot is worse after all.
 */
#ifndef GBTAPE_REPLAY_COMPARE_CONCLUSION_H
#define GBTAPE_REPLAY_COMPARE_CONCLUSION_H

#include "lib/util/lookup.h"
#include "replay/compare/pairs.h"

enum finding_kind {
    FOUND_NOTHING_YET,
    FOUND_NO_FIGURES, /* no pair could be used, so more would not help */
    FOUND_IDENTICAL,
    FOUND_LEVEL,
    FOUND_HIGHER_FIGURE,
    FOUND_FEWER_FAILURES,
    FOUND_LOWER_FIGURE,
    FOUND_NEW_FAILURES,
    FOUND_TOO_SLOW,
};

struct conclusion {
    enum finding_kind kind;
    struct decision decision; /* on the deciding figure, whatever the kind */
    size_t failed_pair;       /* that best shows a failure of the new bot; or NO_INDEX */
};

struct conclusion_rules {
    double margin;
    size_t tape_count;
    bool has_run_out; /* of matches */
    bool was_stopped; /* by the user */
};

struct conclusion conclusion_draw(const struct pairs *pairs, struct conclusion_rules rules);

/* One of identical, better, level, worse and unclear. */
const char *conclusion_verdict(const struct conclusion *conclusion);

bool conclusion_is_worse(const struct conclusion *conclusion);
bool conclusion_is_unclear(const struct conclusion *conclusion);

#endif
