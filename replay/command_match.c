#include "replay/command_match.h"

#include <math.h>

#include "lib/protocol/roles.h"
#include "lib/util/parse.h"

/* So that 1.01 is within 0.01 of 1.00, though not in binary. */
static const double ROUNDING_ALLOWANCE = 1 + 1e-9;

bool command_attribute_is_noise(enum message_type type, struct span attribute)
{
    return span_equal_nocase(attribute, SPAN("Jmx")) ||
           span_equal_nocase(attribute, SPAN("Password")) ||
           (role_is_request(type) && span_equal_nocase(attribute, role_id_attribute(type)));
}

/* With an empty `attribute`, it asks about the whole command. */
static bool rule_covers(struct span rule, struct span word, struct span attribute)
{
    struct span first;

    if (!span_cut(&rule, '.', &first))
        return first.size > 0 && span_equal_nocase(first, attribute.size > 0 ? attribute : word);
    return attribute.size > 0 && span_equal_nocase(first, word) &&
           span_equal_nocase(rule, attribute);
}

static bool is_ignored(const struct match_rules *rules, struct span word, struct span attribute)
{
    for (size_t i = 0; i < rules->ignored_count; i++) {
        for (struct span rest = span_of(rules->ignored[i]), rule; rest.size > 0;) {
            span_cut(&rest, ',', &rule);
            if (rule_covers(span_trim(rule), word, attribute))
                return true;
        }
    }
    return false;
}

bool command_is_ignored(const struct match_rules *rules, struct span line)
{
    return message_word(line).size == 0 || is_ignored(rules, message_word(line), SPAN(""));
}

/* What players get to read is compared as it is written. */
static bool is_free_text(struct span attribute)
{
    return span_equal_nocase(attribute, SPAN("Text")) || span_equal_nocase(attribute, SPAN("Name"));
}

/* Part by part: numbers as numbers, and class names and booleans in any case. */
static bool values_match(const struct match_rules *rules, struct span a, struct span b)
{
    for (;;) {
        const struct span x = value_take_part(&a);
        const struct span y = value_take_part(&b);
        double p = 0;
        double q = 0;

        if (x.size == 0 || y.size == 0)
            return x.size == y.size;
        if (!span_equal_nocase(x, y) && !(parse_number(x, &p) && parse_number(y, &q) &&
                                          fabs(p - q) <= rules->tolerance * ROUNDING_ALLOWANCE))
            return false;
    }
}

bool command_attribute_differs(const struct match_rules *rules, struct span line,
                               struct attribute attribute, struct span other)
{
    if (command_attribute_is_noise(message_type(line), attribute.name) ||
        is_ignored(rules, message_word(line), attribute.name))
        return false;
    for (struct attribute twin; message_next_attribute(&other, &twin);)
        if (span_equal_nocase(twin.name, attribute.name) &&
            (is_free_text(twin.name) ? span_equal(twin.value, attribute.value)
                                     : values_match(rules, twin.value, attribute.value)))
            return false;
    return true;
}

static bool is_covered_by(const struct match_rules *rules, struct span line, struct span other)
{
    struct span rest = line;

    for (struct attribute attribute; message_next_attribute(&rest, &attribute);)
        if (command_attribute_differs(rules, line, attribute, other))
            return false;
    return true;
}

/* The type, and any words that stand outside braces in a line that has none. */
static struct span bare_words(struct span line)
{
    const enum message_type type = message_type(line);

    return span_contains(line, SPAN("{")) || type == GB_PASSWORD || type == GB_SETPASS
               ? message_word(line)
               : span_trim(line);
}

bool commands_match(const struct match_rules *rules, struct span a, struct span b)
{
    return span_equal(a, b) || (values_match(rules, bare_words(a), bare_words(b)) &&
                                is_covered_by(rules, a, b) && is_covered_by(rules, b, a));
}
