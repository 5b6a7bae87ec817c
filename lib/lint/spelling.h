/* Checks a command against the vocabulary, and its ids against those that the server has sent. */
#ifndef GBTAPE_LINT_SPELLING_H
#define GBTAPE_LINT_SPELLING_H

#include "lib/lint/findings.h"
#include "lib/lint/named_ids.h"

enum spelling_verdict {
    SPELLING_REFUSED,
    SPELLING_ACCEPTED,
    SPELLING_SOUND, /* there is nothing to find, whatever ids the server may yet send */
};

/* Whether the server accepts the command on one of those kinds of connection (ON_ bits). */
enum spelling_verdict spelling_check(const struct line *command, unsigned int connections,
                                     const struct named_ids *ids, lint_finding_list *findings);

#endif
