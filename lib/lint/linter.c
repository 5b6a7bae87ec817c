#include "lib/lint/linter.h"

#include "lib/lint/spelling.h"
#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/protocol/vocabulary.h"

/* The lint_mark of a shape of the server's. A command's is the form of a line that was sound. */
enum { IDS_UNREAD, IDS_LEARNT, IDS_VARY };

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

/* These return false if they had to leave out an id, as it has a hole of `shape` in it. */
static bool learn_id(struct linter *linter, const struct shape *shape, struct span id)
{
    if (shape_has_hole_in(shape, id))
        return false;
    named_ids_add(&linter->ids, id);
    return true;
}

static bool learn_every_id(struct linter *linter, const struct shape *shape, struct span text)
{
    const struct vocabulary_entry *const entry = vocabulary_find(SIDE_SERVER, shape->type, ON_ALL);
    struct known_attribute known;
    bool has_all = true;

    for (struct attribute attribute; message_next_attribute(&text, &attribute);)
        if (entry == NULL || !vocabulary_find_attribute(entry, attribute.name, &known) ||
            known.kind == VALUE_ID)
            has_all &= learn_id(linter, shape, attribute.value);
    return has_all;
}

/* The lines that make up most of the traffic are only read as far as is needed. */
static bool learn_ids(struct linter *linter, const struct shape *shape, struct span text)
{
    struct span id;

    switch (shape->type) {
    case GB_BEG:
    case GB_END:
    case GB_UPD:
    case GB_SLF:
    case GB_PRJ:
    case GB_INGP:
    case GB_IPTH:
    case GB_ITC:
        return true;
    case GB_ENAV:
        linter->has_listed_points = true;
        return true;
    case GB_NAV:
        return linter->has_listed_points || learn_every_id(linter, shape, text);
    case GB_PLR:
    case GB_PLS:
    case GB_INV:
    case GB_MOV:
    case GB_HIT:
        return !message_find(text, SPAN("Id"), &id) || learn_id(linter, shape, id);
    default:
        return learn_every_id(linter, shape, text);
    }
}

static void note_message(struct linter *linter, struct typed_line *typed)
{
    struct shape *const shape = typed->shape;

    if (!linter->has_heard_server)
        note_greeting(linter, shape->type);
    if (linter->is_older_dialect || typed->line.is_cut_off)
        return;
    if (shape->lint_mark == IDS_UNREAD) {
        note_dialect(linter, shape->type, shape->text);
        shape->lint_mark = learn_ids(linter, shape, shape->text) ? IDS_LEARNT : IDS_VARY;
    }
    if (shape->lint_mark == IDS_VARY)
        learn_ids(linter, shape, typed_line_spell(typed));
    requests_note_message(&linter->requests, typed, &linter->findings);
    effects_note_message(&linter->effects, shape->type, shape->text);
    cheat_rules_note_message(&linter->cheat_rules, typed);
}

/* If a command is sound, so is each that differs from it only in its numbers. */
static bool is_accepted(struct linter *linter, const struct typed_line *typed,
                        unsigned int connections)
{
    struct shape *const shape = typed->shape;
    const uint64_t form = typed_line_form(typed);

    if (form != 0 && shape->lint_mark == form)
        return true;
    const enum spelling_verdict verdict =
        spelling_check(&typed->line, connections, &linter->ids, &linter->findings);

    if (verdict == SPELLING_SOUND && linter->has_heard_server &&
        (shape->hole_count == 0 || shape_has_only_whole_holes(shape)))
        shape->lint_mark = form;
    return verdict != SPELLING_REFUSED;
}

static void note_command(struct linter *linter, const struct typed_line *typed)
{
    const unsigned int connections = linter->connections != 0 ? linter->connections : ON_ALL;
    const struct line *const line = &typed->line;
    const enum message_type type = typed->shape->type;

    if (line->has_bare_lf) {
        lint_findings_add(&linter->findings, line, RULE_BARE_LF, SEVERITY_ERROR,
                          "ends its commands with a bare LF; the game hears only those that end "
                          "with CR LF");
    }
    if (type == GB_CHANGEWEAPON)
        named_ids_add(&linter->ids, cheat_rules_held_weapon(&linter->cheat_rules));
    linter->ids.is_incomplete |= !linter->has_heard_server;
    if (!is_accepted(linter, typed, connections) || line->has_bare_lf)
        return;
    requests_note_command(&linter->requests, type, line);
    effects_check(&linter->effects, type, line, connections, &linter->findings);
    cheat_rules_check(&linter->cheat_rules, type, line, connections, &linter->findings);
}

void linter_note(struct linter *linter, struct typed_line *typed)
{
    if (typed->line.follows_gap) {
        linter->ids.is_incomplete = true;
        cheat_rules_forget_weapon(&linter->cheat_rules);
        linter->effects = (struct effects){0};
        requests_free(&linter->requests);
    } else if (typed->line.side == SIDE_SERVER) {
        note_message(linter, typed);
    } else if (!typed->line.is_cut_off && !linter->is_older_dialect &&
               span_trim(typed_line_spell(typed)).size > 0) {
        note_command(linter, typed);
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
