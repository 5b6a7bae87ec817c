/* Finds what the server ignored on one connection, and who cheated. */
#ifndef GBTAPE_LINT_LINTER_H
#define GBTAPE_LINT_LINTER_H

#include "lib/lint/cheat_rules.h"
#include "lib/lint/named_ids.h"
#include "lib/lint/requests.h"

/* Zeroed at the start of a connection. */
struct linter {
    lint_finding_list findings;
    unsigned int connections; /* the kind that greeted, as in vocabulary.h; or 0 */
    bool has_heard_server;
    bool is_older_dialect; /* whose commands are not known */
    bool may_be_mod;       /* or a dialect with other commands */
    bool has_bot_id;
    bool has_listed_points;
    struct named_ids ids;
    struct requests requests;
    struct cheat_rules cheat_rules;
};

void linter_note(struct linter *linter, enum message_type type, const struct line *line);

/* The connection has ended. */
void linter_finish(struct linter *linter);

/* Hands over what it has found so far, with the severities that the server's dialect allows. */
lint_finding_list linter_take_findings(struct linter *linter);

void linter_free(struct linter *linter);

#endif
