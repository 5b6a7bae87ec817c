#include "lib/lint/cheat_rules.h"

#include "lib/game/classes.h"
#include "lib/protocol/command_values.h"
#include "lib/protocol/message.h"
#include "lib/protocol/vocabulary.h"
#include "lib/util/parse.h"

enum { ENOUGH_FOR_ANY_SHOT = 2 };

/* The server wants a second between two dodges. The time of each is known to within a batch. */
static const double SURELY_TOO_SOON = 0.7;

void cheat_rules_note_message(struct cheat_rules *cheat_rules, enum message_type type,
                              struct span text)
{
    if (type == GB_SLF || type == GB_IPK || type == GB_CWP || type == GB_DIE)
        cheat_rules->self.size = 0;
    if (type == GB_SLF)
        buffer_append(&cheat_rules->self, text);
    if (type == GB_BEG)
        message_find_number(text, SPAN("Time"), &cheat_rules->game_time);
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

static void check_ammo(const struct cheat_rules *cheat_rules, const struct line *command,
                       lint_finding_list *findings)
{
    const struct span self = buffer_span(&cheat_rules->self);
    const bool is_alt = command_flag(command->text, "Alt");
    struct span weapon;
    double ammo = ENOUGH_FOR_ANY_SHOT;

    if (!is_alt || !message_find_number(self, SPAN("SecondaryAmmo"), &ammo))
        message_find_number(self, SPAN("PrimaryAmmo"), &ammo);
    if (ammo < ENOUGH_FOR_ANY_SHOT && message_find(self, SPAN("Weapon"), &weapon) &&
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
    buffer_free(&cheat_rules->self);
}
