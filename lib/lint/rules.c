#include "lib/lint/rules.h"

#include "lib/util/parse.h"

static const char *const names[RULE_COUNT + 1] = {
    [RULE_UNKNOWN_COMMAND] = "unknown-command",
    [RULE_MALFORMED_COMMAND] = "malformed-command",
    [RULE_WRONG_CONNECTION] = "wrong-connection",
    [RULE_UNKNOWN_ATTRIBUTE] = "unknown-attribute",
    [RULE_MISSING_VALUE] = "missing-value",
    [RULE_MALFORMED_VALUE] = "malformed-value",
    [RULE_NAN_VALUE] = "nan-value",
    [RULE_WRONG_CASE] = "wrong-case",
    [RULE_OUT_OF_RANGE] = "out-of-range",
    [RULE_WRONG_ORDER] = "wrong-order",
    [RULE_BARE_LF] = "bare-lf",
    [RULE_UNKNOWN_ID] = "unknown-id",
    [RULE_UNANSWERED_REQUEST] = "unanswered-request",
    [RULE_EMPTY_PATH] = "empty-path",
    [RULE_NO_AMMO] = "no-ammo",
    [RULE_DODGE_TOO_SOON] = "dodge-too-soon",
    [RULE_CHEAT] = "cheat",
    [RULE_ADVANTAGE] = "advantage",
};

const char *lint_rule_name(enum lint_rule rule)
{
    return names[rule];
}

bool rule_set_parse(const char *const *words, size_t count, struct rule_set *set,
                    struct error *error)
{
    return parse_names(words, count, "rule", names, set->has, error);
}
