/* Checks a command against the vocabulary, and its ids against those that the server has sent. */
#ifndef GBTAPE_LINT_SPELLING_H
#define GBTAPE_LINT_SPELLING_H

#include "lib/lint/findings.h"
#include "lib/lint/named_ids.h"

/* Returns whether the server accepts the command on one of those kinds of connection (ON_ bits). */
bool spelling_check(const struct line *command, unsigned int connections,
                    const struct named_ids *ids, lint_finding_list *findings);

#endif
