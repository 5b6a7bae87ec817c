#include "lib/lint/rules.h"

#include "lib/util/buffer.h"

static const char *const names[RULE_COUNT] = {
    [RULE_UNKNOWN_COMMAND] = "unknown-command",
    [RULE_MALFORMED_COMMAND] = "malformed-command",
    [RULE_WRONG_CONNECTION] = "wrong-connection",
    [RULE_UNKNOWN_ATTRIBUTE] = "unknown-attribute",
    [RULE_MISSING_VALUE] = "missing-value",
    [RULE_MALFORMED_VALUE] = "malformed-value",
    [RULE_NAN_VALUE] = "nan-value",
    [RULE_WRONG_CASE] = "wrong-case",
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

static bool add_named(struct span name, struct rule_set *set, struct error *error)
{
    struct buffer known = {0};

    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        if (span_equal_nocase(name, span_of(names[rule]))) {
            set->has[rule] = true;
            return true;
        }
    }
    for (size_t rule = 0; rule < RULE_COUNT; rule++)
        buffer_printf(&known, "%s%s", rule > 0 ? ", " : "", names[rule]);
    error_set(error, "there is no rule '%.*s'; there are %s", SPAN_ARGS(name), buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool rule_set_parse(const char *const *words, size_t count, struct rule_set *set,
                    struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct span rest = span_of(words[i]);

        for (bool has_more = true; has_more;) {
            struct span name;

            has_more = span_cut(&rest, ',', &name);
            if (!add_named(span_trim(name), set, error))
                return false;
        }
    }
    return true;
}
