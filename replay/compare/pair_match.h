/* One match of a comparison: played and analysed in a worker, and taken in by its parent. */
#ifndef GBTAPE_REPLAY_COMPARE_PAIR_MATCH_H
#define GBTAPE_REPLAY_COMPARE_PAIR_MATCH_H

#include "replay/compare/tape_folder.h"

/* In the worker. What it finds goes into the outcome's `extra`. */
bool pair_match_play(const struct tape_folder *folder, size_t pair, enum compared_bot bot,
                     struct match_outcome *outcome, struct error *error);

/* In the parent. */
struct played_match pair_match_take(const struct match_outcome *outcome);

#endif
