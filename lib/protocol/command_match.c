#include "lib/protocol/command_match.h"

#include <math.h>

#include "lib/protocol/roles.h"
#include "lib/util/alloc.h"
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

/* What players get to read, and the ids that the server looks up. */
static bool is_compared_as_written(struct span attribute)
{
    static const char *const names[] = {"Text",   "Name",   "Id",         "BotId",
                                        "ItemId", "Target", "FocusTarget"};

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (span_equal_nocase(attribute, span_of(names[i])))
            return true;
    return false;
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

static bool names_match(struct span line, struct span a, struct span b)
{
    return message_type(line) == GB_CONF ? span_equal(a, b) : span_equal_nocase(a, b);
}

/* Older dialects aim at a place with Target. */
static bool is_vector(struct span value)
{
    return value_vector(value, &(struct vector){0});
}

bool command_attribute_differs(const struct match_rules *rules, struct span line,
                               struct attribute attribute, struct span other)
{
    if (command_attribute_is_noise(message_type(line), attribute.name) ||
        is_ignored(rules, message_word(line), attribute.name))
        return false;
    /* Of attributes with one name, the server takes the first, so their order matters. */
    size_t earlier = 0;
    struct span before = span_head(line, (size_t)(attribute.name.data - line.data));
    for (struct attribute namesake; message_next_attribute(&before, &namesake);)
        earlier += names_match(line, namesake.name, attribute.name);
    for (struct attribute twin; message_next_attribute(&other, &twin);)
        if (names_match(line, twin.name, attribute.name) && earlier-- == 0)
            return is_compared_as_written(twin.name) && !is_vector(twin.value)
                       ? !span_equal(twin.value, attribute.value)
                       : !values_match(rules, twin.value, attribute.value);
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
    return span_equal(a, b) || (message_is_heard_by_server(a) == message_is_heard_by_server(b) &&
                                values_match(rules, bare_words(a), bare_words(b)) &&
                                is_covered_by(rules, a, b) && is_covered_by(rules, b, a));
}
