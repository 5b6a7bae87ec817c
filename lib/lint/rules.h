/* What lint looks for. */
#ifndef GBTAPE_LINT_RULES_H
#define GBTAPE_LINT_RULES_H

#include "lib/util/error.h"
#include "lib/util/span.h"

enum lint_rule {
    RULE_UNKNOWN_COMMAND,
    RULE_MALFORMED_COMMAND,
    RULE_WRONG_CONNECTION,
    RULE_UNKNOWN_ATTRIBUTE,
    RULE_MISSING_VALUE,
    RULE_MALFORMED_VALUE,
    RULE_NAN_VALUE,
    RULE_WRONG_CASE,
    RULE_OUT_OF_RANGE,
    RULE_WRONG_ORDER,
    RULE_BARE_LF,
    RULE_UNKNOWN_ID,
    RULE_UNANSWERED_REQUEST,
    RULE_EMPTY_PATH,
    RULE_NO_AMMO,
    RULE_DODGE_TOO_SOON,
    RULE_CHEAT,
    RULE_ADVANTAGE,
    RULE_COUNT
};

/* Zeroed, it is empty. */
struct rule_set {
    bool has[RULE_COUNT];
};

const char *lint_rule_name(enum lint_rule rule);

/* Each word is a rule's name, or several with commas between them. */
bool rule_set_parse(const char *const *words, size_t count, struct rule_set *set,
                    struct error *error);

#endif
