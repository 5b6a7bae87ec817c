/*
 * Is the new bot better or worse than the base? Both play rematches until that is decided.
 *
 * The matches come in *pairs*: the base and the new bot each play the same tape with the same seed.
 * The pairs go round the tapes, and are judged in their order, so the number of cores changes
 * nothing. pairs.h collects them, conclusion.h decides after each, and result.h words the outcome.
 */
#ifndef GBTAPE_REPLAY_COMPARE_COMPARE_H
#define GBTAPE_REPLAY_COMPARE_COMPARE_H

#include "replay/compare/options.h"

enum compare_status { COMPARE_FINE, COMPARE_WORSE, COMPARE_UNCLEAR };

/* Prints the result. A stop request is no failure: it ends the comparison early. */
bool compare_run(const struct compare_options *options, enum compare_status *status,
                 struct error *error);

#endif
