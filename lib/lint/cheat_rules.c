#include "lib/lint/cheat_rules.h"

#include "lib/game/classes.h"
#include "lib/protocol/command_values.h"
#include "lib/protocol/message.h"
#include "lib/protocol/vocabulary.h"
#include "lib/util/parse.h"

enum { ENOUGH_FOR_ANY_SHOT = 2 };

/* The server wants a second between two dodges. The time of each is known to within a batch. */
static const double SURELY_TOO_SOON = 0.7;

static void read_self(struct cheat_rules *cheat_rules, struct typed_line *self)
{
    buffer_append(&cheat_rules->weapon, typed_text(self, ATTR_Weapon));
    cheat_rules->has_weapon = typed_has(self, ATTR_Weapon);
    if (!typed_find_number(self, ATTR_PrimaryAmmo, &cheat_rules->ammo[0]))
        cheat_rules->ammo[0] = ENOUGH_FOR_ANY_SHOT;
    if (!typed_find_number(self, ATTR_SecondaryAmmo, &cheat_rules->ammo[1]))
        cheat_rules->ammo[1] = cheat_rules->ammo[0];
}

struct span cheat_rules_held_weapon(struct cheat_rules *cheat_rules)
{
    if (cheat_rules->unread_self.size > 0) {
        struct typed_line self = {.line.text = buffer_span(&cheat_rules->unread_self)};

        typed_line_read_text(&self, GB_SLF);
        read_self(cheat_rules, &self);
        typed_line_free(&self);
        cheat_rules->unread_self.size = 0;
    }
    return buffer_span(&cheat_rules->weapon);
}

void cheat_rules_forget_weapon(struct cheat_rules *cheat_rules)
{
    cheat_rules->weapon.size = cheat_rules->unread_self.size = 0;
    cheat_rules->has_weapon = false;
}

void cheat_rules_note_message(struct cheat_rules *cheat_rules, struct typed_line *typed)
{
    const enum message_type type = typed->shape->type;

    if (type == GB_SLF || type == GB_IPK || type == GB_CWP || type == GB_DIE)
        cheat_rules_forget_weapon(cheat_rules);
    /* The recorder has its lines as text, and a copy costs it far less than a search. */
    if (type == GB_SLF && typed->shape->hole_count == 0)
        buffer_append(&cheat_rules->unread_self, typed->line.text);
    else if (type == GB_SLF)
        read_self(cheat_rules, typed);
    else if (type == GB_BEG)
        typed_find_number(typed, ATTR_Time, &cheat_rules->game_time);
}

/* Tools fire without any ammo. A weapon that is not known is taken to need one round. */
static int ammo_per_shot(struct span weapon, bool is_alt)
{
    char name[128];

    span_copy(weapon, name, sizeof name);

    const enum weapon_kind kind = class_describe(name).weapon_kind;

    if (kind != NO_WEAPON && weapons[kind].tier == TIER_TOOL)
        return 0;
    if (kind == NO_WEAPON || weapons[kind].modes[is_alt].kind == FIRE_NOT_MODELLED)
        return 1;
    return weapons[kind].modes[is_alt].ammo_per_shot;
}

static void check_ammo(struct cheat_rules *cheat_rules, const struct line *command,
                       lint_finding_list *findings)
{
    const struct span weapon = cheat_rules_held_weapon(cheat_rules);
    const bool is_alt = command_flag(command->text, "Alt");
    const double ammo = cheat_rules->ammo[is_alt];

    if (cheat_rules->has_weapon && ammo < ENOUGH_FOR_ANY_SHOT &&
        ammo < ammo_per_shot(weapon, is_alt))
        lint_findings_add(findings, command, RULE_NO_AMMO, SEVERITY_NOTE,
                          "SHOOT while the weapon in hand has too little ammo");
}

static void check_dodge(struct cheat_rules *cheat_rules, const struct line *command,
                        lint_finding_list *findings)
{
    const double seconds = cheat_rules->game_time - cheat_rules->dodge_time;

    if (cheat_rules->has_dodged && cheat_rules->game_time > 0 && seconds >= 0 &&
        seconds < SURELY_TOO_SOON) {
        lint_findings_add(findings, command, RULE_DODGE_TOO_SOON, SEVERITY_NOTE,
                          "DODGE is ignored within a second of the last");
        return;
    }
    cheat_rules->has_dodged = true;
    cheat_rules->dodge_time = cheat_rules->game_time;
}

static void check_settings(const struct line *command, enum severity severity,
                           lint_finding_list *findings)
{
    struct span rest = command->text;
    double number = 0;

    for (struct attribute setting; message_next_attribute(&rest, &setting);) {
        if (span_equal(setting.name, SPAN("Invulnerable")) && command_read_flag(setting.value))
            lint_findings_add(findings, command, RULE_CHEAT, severity,
                              "CONF {Invulnerable True} is a cheat: the bot takes no damage");
        if (span_equal(setting.name, SPAN("SpeedMultiplier")) &&
            parse_number(span_trim(setting.value), &number) && number > 1)
            lint_findings_add(findings, command, RULE_ADVANTAGE, SEVERITY_NOTE,
                              "CONF's SpeedMultiplier makes the bot faster than others");
    }
}

void cheat_rules_check(struct cheat_rules *cheat_rules, enum message_type type,
                       const struct line *command, unsigned int connections,
                       lint_finding_list *findings)
{
    /* An organiser may set a game up with these. */
    const enum severity severity = connections == ON_CONTROL ? SEVERITY_NOTE : SEVERITY_ERROR;
    struct span value;

    if (type == GB_SHOOT)
        check_ammo(cheat_rules, command, findings);
    else if (type == GB_DODGE)
        check_dodge(cheat_rules, command, findings);
    else if (type == GB_CONF && connections != ON_OBSERVER)
        check_settings(command, severity, findings);
    else if (type == GB_ADDINV)
        lint_findings_add(findings, command, RULE_CHEAT, severity,
                          "ADDINV is a cheat: it gives the bot an item");
    else if (type == GB_CHATTR || type == GB_CHATRR)
        lint_findings_add(findings, command, RULE_CHEAT, severity,
                          "%s is a cheat: it sets health or adrenaline", message_type_name(type));
    else if (type == GB_RESPAWN && message_find(command->text, SPAN("StartLocation"), &value))
        lint_findings_add(findings, command, RULE_ADVANTAGE, SEVERITY_NOTE,
                          "RESPAWN with a StartLocation chooses where the bot appears");
}

void cheat_rules_free(struct cheat_rules *cheat_rules)
{
    buffer_free(&cheat_rules->weapon);
    buffer_free(&cheat_rules->unread_self);
}
