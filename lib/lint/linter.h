/* Finds what the server ignored on one connection, and who cheated. */
#ifndef GBTAPE_LINT_LINTER_H
#define GBTAPE_LINT_LINTER_H

#include "lib/lint/cheat_rules.h"
#include "lib/lint/effects.h"
#include "lib/lint/named_ids.h"
#include "lib/lint/requests.h"
#include "lib/tape/typed_line.h"

/* Zeroed at the start of a connection. */
struct linter {
    lint_finding_list findings;
    unsigned int connections; /* the ON_ bit of vocabulary.h that the greeting showed; or 0 */
    bool has_heard_server;
    bool is_older_dialect; /* whose commands are not known */
    bool may_be_mod;       /* so the server may have other commands than we know */
    bool has_bot_id;
    bool has_listed_points;
    struct named_ids ids;
    struct requests requests;
    struct effects effects;
    struct cheat_rules cheat_rules;
};

/* It marks the shapes of the lines, so no other linter may be given those. */
void linter_note(struct linter *linter, struct typed_line *typed);

/* The connection has ended. */
void linter_finish(struct linter *linter);

/* Gives the caller the findings so far. On an unknown server most errors become notes. */
lint_finding_list linter_take_findings(struct linter *linter);

void linter_free(struct linter *linter);

#endif
