#include "lib/lint/cheat_rules.h"

#include "lib/protocol/message.h"
#include "lib/protocol/vocabulary.h"
#include "lib/util/parse.h"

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

static void check_ammo(const struct cheat_rules *cheat_rules, const struct line *command,
                       lint_finding_list *findings)
{
    const struct span self = buffer_span(&cheat_rules->self);
    struct span value = SPAN("");
    double primary = 1;
    double secondary = 0;

    message_find_number(self, SPAN("PrimaryAmmo"), &primary);
    if (message_find(command->text, SPAN("Alt"), &value) && value_is_true(value))
        message_find_number(self, SPAN("SecondaryAmmo"), &secondary);
    if (primary > 0 || secondary > 0 || !message_find(self, SPAN("Weapon"), &value))
        return;
    /* These fire without any. */
    if (!span_contains_nocase(value, SPAN("ShieldGun")) &&
        !span_contains_nocase(value, SPAN("TransLauncher")) &&
        !span_contains_nocase(value, SPAN("BallLauncher")))
        lint_findings_add(findings, command, RULE_NO_AMMO, SEVERITY_NOTE,
                          "SHOOT while the weapon in hand has no ammo");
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

/* As the server reads it: any number but 0 is true too. */
static bool is_switched_on(struct span value)
{
    double number = 0;

    return value_is_true(value) || (parse_number(span_trim(value), &number) && number != 0);
}

static void check_settings(const struct line *command, enum severity severity,
                           lint_finding_list *findings)
{
    struct span rest = command->text;
    double number = 0;

    for (struct attribute setting; message_next_attribute(&rest, &setting);) {
        if (span_equal(setting.name, SPAN("Invulnerable")) && is_switched_on(setting.value))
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
