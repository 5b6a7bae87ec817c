#include "lib/lint/linter.h"

#include "lib/lint/spelling.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/protocol/vocabulary.h"

static void note_greeting(struct linter *linter, enum message_type type)
{
    if (type == GB_HELLO_BOT)
        linter->connections = ON_BOT;
    else if (role_is_hello(type))
        linter->connections = type == GB_HELLO_OBSERVER ? ON_OBSERVER : ON_CONTROL;
    linter->is_older_dialect = role_is_greeting(type) && !role_is_hello(type);
    linter->ids.is_incomplete |= !role_is_greeting(type);
    linter->has_heard_server = true;
}

static void note_dialect(struct linter *linter, enum message_type type, struct span text)
{
    struct span value;

    if (type == GB_SEN || type == GB_STA)
        linter->is_older_dialect = true;
    else if (vocabulary_find(SIDE_SERVER, type, ON_ALL) == NULL)
        linter->may_be_mod |= !vocabulary_is_notice(text) && span_contains(text, SPAN("{"));
    else if ((type == GB_INITED || type == GB_SLF) && !linter->has_bot_id)
        linter->has_bot_id = message_find(text, SPAN("BotId"), &value);
    else if (type == GB_ITC || type == GB_AIN || type == GB_DAM)
        linter->may_be_mod |=
            span_contains(text, SPAN("UTWeap_")) || span_contains(text, SPAN("UTDmgType_"));
    linter->may_be_mod |= type == GB_SLF && !linter->has_bot_id;
}

static void learn_every_id(struct linter *linter, enum message_type type, struct span text)
{
    const struct vocabulary_entry *const entry = vocabulary_find(SIDE_SERVER, type, ON_ALL);
    struct known_attribute known;

    for (struct attribute attribute; message_next_attribute(&text, &attribute);)
        if (entry == NULL || !vocabulary_find_attribute(entry, attribute.name, &known) ||
            known.kind == VALUE_ID)
            named_ids_add(&linter->ids, attribute.value);
}

/* The lines that make up most of the traffic are only read as far as is needed. */
static void learn_ids(struct linter *linter, enum message_type type, struct span text)
{
    struct span id;

    switch (type) {
    case GB_BEG:
    case GB_END:
    case GB_UPD:
    case GB_SLF:
    case GB_PRJ:
    case GB_INGP:
    case GB_IPTH:
    case GB_ITC:
        break;
    case GB_ENAV:
        linter->has_listed_points = true;
        break;
    case GB_NAV:
        if (!linter->has_listed_points)
            learn_every_id(linter, type, text);
        break;
    case GB_PLR:
    case GB_PLS:
    case GB_INV:
    case GB_MOV:
    case GB_HIT:
        if (message_find(text, SPAN("Id"), &id))
            named_ids_add(&linter->ids, id);
        break;
    default:
        learn_every_id(linter, type, text);
    }
}

static void note_message(struct linter *linter, enum message_type type, const struct line *line)
{
    if (!linter->has_heard_server)
        note_greeting(linter, type);
    if (linter->is_older_dialect || line->is_cut_off)
        return;
    note_dialect(linter, type, line->text);
    learn_ids(linter, type, line->text);
    requests_note_message(&linter->requests, type, line, &linter->findings);
    effects_note_message(&linter->effects, type, line->text);
    cheat_rules_note_message(&linter->cheat_rules, type, line->text);
}

static void note_command(struct linter *linter, enum message_type type, const struct line *line)
{
    const unsigned int connections = linter->connections != 0 ? linter->connections : ON_ALL;
    struct span weapon;

    if (line->has_bare_lf) {
        lint_findings_add(&linter->findings, line, RULE_BARE_LF, SEVERITY_ERROR,
                          "ends its commands with a bare LF; the game hears only those that end "
                          "with CR LF");
    }
    if (type == GB_CHANGEWEAPON &&
        message_find(buffer_span(&linter->cheat_rules.self), SPAN("Weapon"), &weapon))
        named_ids_add(&linter->ids, weapon);
    linter->ids.is_incomplete |= !linter->has_heard_server;
    if (!spelling_check(line, connections, &linter->ids, &linter->findings) || line->has_bare_lf)
        return;
    requests_note_command(&linter->requests, type, line);
    effects_check(&linter->effects, type, line, connections, &linter->findings);
    cheat_rules_check(&linter->cheat_rules, type, line, connections, &linter->findings);
}

void linter_note(struct linter *linter, enum message_type type, const struct line *line)
{
    if (line->follows_gap) {
        linter->ids.is_incomplete = true;
        linter->cheat_rules.self.size = 0;
        linter->effects = (struct effects){0};
        requests_free(&linter->requests);
    } else if (line->side == SIDE_SERVER) {
        note_message(linter, type, line);
    } else if (!line->is_cut_off && !linter->is_older_dialect && span_trim(line->text).size > 0) {
        note_command(linter, type, line);
    }
}

void linter_finish(struct linter *linter)
{
    requests_finish(&linter->requests, &linter->findings);
}

lint_finding_list linter_take_findings(struct linter *linter)
{
    const bool is_known_server = linter->connections != 0 && !linter->may_be_mod;

    /* The client may have sent commands before the dialect was known. */
    if (linter->is_older_dialect)
        lint_findings_free(&linter->findings);
    const lint_finding_list findings = linter->findings;
    for (size_t i = 0; i < findings.count && !is_known_server; i++)
        if (findings.items[i].rule != RULE_CHEAT &&
            (findings.items[i].rule != RULE_BARE_LF || linter->connections == 0))
            findings.items[i].severity = SEVERITY_NOTE;
    linter->findings = (lint_finding_list){0};
    return findings;
}

void linter_free(struct linter *linter)
{
    lint_findings_free(&linter->findings);
    named_ids_free(&linter->ids);
    requests_free(&linter->requests);
    cheat_rules_free(&linter->cheat_rules);
}
