#include "lib/lint/spelling.h"

#include "lib/game/geometry.h"
#include "lib/lint/suggestion.h"
#include "lib/protocol/command_values.h"
#include "lib/protocol/message.h"
#include "lib/util/parse.h"

enum { LONGEST_WORD_SHOWN = 40 };

struct command_check {
    const struct line *line;
    const struct vocabulary_entry *entry;
    const char *type;
    const struct named_ids *ids;
    lint_finding_list *findings;
    bool is_sound;
};

#define FIND(check, ...)                                                                           \
    ((check)->is_sound = false, lint_findings_add((check)->findings, (check)->line, __VA_ARGS__))

static const char *connection_name(unsigned int connections)
{
    if (connections & ON_BOT)
        return "a bot";
    return connections & ON_CONTROL ? "a control" : "an observer";
}

static bool is_well_formed(enum value_kind kind, struct span value)
{
    struct vector vector;
    double number = 0;

    if (kind == VALUE_VECTOR || kind == VALUE_ROTATOR)
        return value_vector(value, &vector);
    /* The server stops reading at the f of a literal such as 340.0f. */
    if (value.size > 1 && ascii_upper(value.data[value.size - 1]) == 'F')
        value.size--;
    return parse_number(value, &number) ||
           (kind == VALUE_BOOL &&
            (value_is_true(value) || span_equal_nocase(value, SPAN("False"))));
}

/* A space among commas makes the server look for spaces between the numbers. */
static bool is_misread_vector(struct span value)
{
    struct vector meant;

    return span_contains(value, SPAN(" ")) && value_vector(value, &meant) &&
           vector_distance(meant, command_read_vector(value)) > 0;
}

static void check_number(struct command_check *check, struct known_attribute known,
                         struct span value)
{
    static const char *const forms[] = {
        [VALUE_BOOL] = "True or False",     [VALUE_INT] = "a number",
        [VALUE_FLOAT] = "a number",         [VALUE_VECTOR] = "x,y,z",
        [VALUE_ROTATOR] = "pitch,yaw,roll",
    };

    if (known.kind >= VALUE_VECTOR && is_misread_vector(value))
        FIND(check, RULE_MALFORMED_VALUE, SEVERITY_ERROR,
             "%s's %.*s is misread, because of a stray space", check->type, SPAN_ARGS(known.name));
    if (is_well_formed(known.kind, span_trim(value)))
        return;
    /* A note, since the real client sends such values and plays on. */
    if (span_contains_nocase(value, SPAN("NaN")) || span_contains_nocase(value, SPAN("Inf")))
        FIND(check, RULE_NAN_VALUE, SEVERITY_NOTE, "%s's %.*s is NaN or infinite", check->type,
             SPAN_ARGS(known.name));
    else
        FIND(check, RULE_MALFORMED_VALUE, SEVERITY_ERROR, "%s's %.*s must be %s", check->type,
             SPAN_ARGS(known.name), forms[known.kind]);
}

static bool needs_no_naming(const struct command_check *check, struct span id)
{
    /* Projectiles are too many to keep. */
    return value_is_none(id) || span_contains(id, SPAN("ProID")) ||
           (check->entry->type == GB_CHANGEWEAPON && span_equal_nocase(id, SPAN("best")));
}

static void check_id(struct command_check *check, struct span name, struct span id)
{
    const struct span named = named_ids_find(check->ids, id);
    const bool ignores_case = check->entry->connections == ON_OBSERVER;

    /* An id that is a number could be another number next time. */
    check->is_sound &= !ascii_is_digit(id.data[id.data[0] == '-' && id.size > 1]);
    if (span_equal(named, id) || (ignores_case && named.size > 0) || needs_no_naming(check, id))
        return;
    check->is_sound = false;
    if (named.size > 0)
        FIND(check, RULE_WRONG_CASE, SEVERITY_ERROR,
             "%s's %.*s is in the wrong case; the server knows it as %.*s", check->type,
             SPAN_ARGS(name), SPAN_ARGS(named));
    else if (!check->ids->is_incomplete)
        FIND(check, RULE_UNKNOWN_ID, SEVERITY_NOTE,
             "%s's %.*s is an id that the server never named on this connection", check->type,
             SPAN_ARGS(name));
}

/* Where a vector or a rotator is missing, the server looks for its parts. */
static bool is_part(const struct vocabulary_entry *entry, struct span name)
{
    static const char *const parts[] = {"x", "y", "z", "pitch", "yaw", "roll"};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_equal_nocase(name, span_of(parts[i])))
            return strstr(entry->attributes, i < 3 ? ":vector" : ":rotator") != NULL;
    return false;
}

static bool is_known_elsewhere(const struct vocabulary_entry *entry, struct span name)
{
    const struct vocabulary_entry *const other =
        vocabulary_find(SIDE_CLIENT, entry->type, ON_ALL & ~entry->connections);
    struct known_attribute known;

    return other != NULL && vocabulary_find_attribute(other, name, &known);
}

/* These are meant for other games, and do no harm. */
static bool is_sent_by_pogamut(enum message_type type, struct span name)
{
    static const struct {
        enum message_type type;
        const char *name;
    } extras[] = {
        {GB_ACT, "Loop"},          {GB_ADDBOT, "Type"},         {GB_CHATTR, "Id"},
        {GB_CONF, "Action"},       {GB_CONF, "SelfUpdateTime"}, {GB_INIT, "NewSelfBatchProtocol"},
        {GB_SETSKIN, "URClothes"}, {GB_SETSKIN, "URHair"},      {GB_SETSKIN, "URSkin"},
        {GB_SETWALK, "RunAnim"},   {GB_SETWALK, "WalkAnim"},
    };

    for (size_t i = 0; i < COUNT_OF(extras); i++)
        if (extras[i].type == type && span_equal_nocase(name, span_of(extras[i].name)))
            return true;
    return false;
}

static void report_unknown_attribute(struct command_check *check, struct span name)
{
    if (is_known_elsewhere(check->entry, name))
        FIND(check, RULE_UNKNOWN_ATTRIBUTE, SEVERITY_NOTE,
             "%s has no attribute %.*s on %s connection", check->type, SPAN_ARGS(name),
             connection_name(check->entry->connections));
    else if (is_sent_by_pogamut(check->entry->type, name))
        FIND(check, RULE_UNKNOWN_ATTRIBUTE, SEVERITY_NOTE,
             "%s runs without its %.*s, which this server does not have", check->type,
             SPAN_ARGS(name));
    else if (!is_part(check->entry, name))
        FIND(check, RULE_UNKNOWN_ATTRIBUTE, SEVERITY_ERROR, "%s has no attribute %.*s%s",
             check->type, SPAN_ARGS(span_head(name, LONGEST_WORD_SHOWN)),
             suggest_attribute(name, check->entry, check->line->text).text);
}

static bool is_name_compared_exactly(const struct vocabulary_entry *entry, struct span name)
{
    return entry->type == GB_CONF && entry->connections != ON_OBSERVER &&
           !span_equal(name, SPAN("Id"));
}

static void check_attribute(struct command_check *check, struct attribute attribute)
{
    const struct span value = span_trim(attribute.value);
    struct known_attribute known;

    if (!vocabulary_find_attribute(check->entry, attribute.name, &known))
        report_unknown_attribute(check, attribute.name);
    else if (is_name_compared_exactly(check->entry, known.name) &&
             !span_equal(known.name, attribute.name))
        FIND(check, RULE_WRONG_CASE, SEVERITY_ERROR, "CONF ignores %.*s; it must be spelled %.*s",
             SPAN_ARGS(attribute.name), SPAN_ARGS(known.name));
    else if (value.size == 0 && known.is_optional && known.kind != VALUE_TEXT)
        FIND(check, RULE_MISSING_VALUE, SEVERITY_NOTE, "%s's %.*s is empty", check->type,
             SPAN_ARGS(known.name));
    else if (value.size > 0 && known.kind == VALUE_ID)
        check_id(check, known.name, attribute.value);
    else if (value.size > 0 && known.kind != VALUE_TEXT)
        check_number(check, known, attribute.value);
}

static void check_attributes(struct command_check *check)
{
    struct span rest = check->line->text;
    const struct known_attributes *const all = vocabulary_attributes(check->entry);
    struct span value;

    for (struct attribute attribute; message_next_attribute(&rest, &attribute);) {
        check_attribute(check, attribute);
        if (span_contains(attribute.value, SPAN("{")))
            FIND(check, RULE_MALFORMED_VALUE,
                 span_contains(rest, SPAN("{")) ? SEVERITY_ERROR : SEVERITY_NOTE,
                 "%s has a { inside a value; the server can lose all that follows it", check->type);
    }
    if (span_contains(rest, SPAN("{"))) {
        FIND(check, RULE_MALFORMED_COMMAND, SEVERITY_ERROR, "%s has a { that is never closed",
             check->type);
        return;
    }
    /* A needed attribute of a chat message may well be empty. */
    for (size_t i = 0; i < all->count; i++) {
        const struct known_attribute known = all->items[i];

        if (!known.is_optional && (!message_find(check->line->text, known.name, &value) ||
                                   (value.size == 0 && known.kind != VALUE_TEXT)))
            FIND(check, RULE_MISSING_VALUE, SEVERITY_ERROR, "%s does nothing without %.*s",
                 check->type, SPAN_ARGS(known.name));
    }
}

enum spelling_verdict spelling_check(const struct line *command, unsigned int connections,
                                     const struct named_ids *ids, lint_finding_list *findings)
{
    const struct span word = span_head(message_word(command->text), LONGEST_WORD_SHOWN);
    const enum message_type type = message_type_named(word);
    const struct vocabulary_entry *const anywhere = vocabulary_find(SIDE_CLIENT, type, ON_ALL);
    struct command_check check = {command,
                                  vocabulary_find(SIDE_CLIENT, type, connections),
                                  message_type_name(type),
                                  ids,
                                  findings,
                                  true};

    if (anywhere == NULL) {
        FIND(&check, RULE_UNKNOWN_COMMAND, SEVERITY_ERROR, "the server has no command '%.*s'%s",
             SPAN_ARGS(word), suggest_command(word, connections).text);
    } else if (!message_is_heard_by_server(command->text)) {
        FIND(&check, RULE_MALFORMED_COMMAND, SEVERITY_ERROR,
             "%s is ignored unless its line starts with the type and a space", check.type);
    } else if (check.entry == NULL) {
        FIND(&check, RULE_WRONG_CONNECTION, SEVERITY_ERROR,
             "%s is for %s connection, and is ignored on %s one", check.type,
             connection_name(anywhere->connections), connection_name(connections));
    } else {
        /* INIT and CONF differ by the kind of connection. */
        if (connections != ON_ALL || !vocabulary_find(SIDE_CLIENT, type, ~anywhere->connections))
            check_attributes(&check);
        return check.is_sound ? SPELLING_SOUND : SPELLING_ACCEPTED;
    }
    return SPELLING_REFUSED;
}
