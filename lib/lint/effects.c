#include "lib/lint/effects.h"

#include "lib/protocol/command_values.h"
#include "lib/protocol/vocabulary.h"
#include "lib/util/array.h"

/* Beside the attributes that the vocabulary demands, a command needs one of these. */
static const struct {
    enum message_type type;
    unsigned int connections;
    const char *names[7];
    const char *words;
} needs[] = {
    {GB_ADDINV, ON_CONTROL, {"Id"}, "Id"},
    {GB_CHANGETEAM, ON_BOT | ON_CONTROL, {"Team"}, "Team"},
    {GB_CHANGETEAM, ON_CONTROL, {"Id"}, "Id"},
    {GB_CHATRR, ON_CONTROL, {"Id"}, "Id"},
    {GB_CHECKREACH, ON_BOT, {"Target", "Location", "x"}, "Target or Location"},
    {GB_CONF, ON_CONTROL, {"Id"}, "Id"},
    {GB_FTRACE, ON_BOT | ON_CONTROL, {"To"}, "To"},
    {GB_FTRACE, ON_CONTROL, {"From"}, "From"},
    {GB_GETPATH, ON_BOT, {"Target", "Location"}, "Target or Location"},
    {GB_GIVEINV, ON_BOT, {"Target"}, "Target"},
    {GB_GIVEINV, ON_BOT, {"ItemId"}, "ItemId"},
    {GB_PAUSE, ON_BOT | ON_CONTROL, {"PauseBots", "PauseAll"}, "PauseBots or PauseAll"},
    {GB_RESPAWN, ON_CONTROL, {"Id"}, "Id"},
    {GB_SENDCTRLMSG, ON_CONTROL, {"BotId", "SendAll"}, "BotId or SendAll"},
    {GB_SETCROUCH, ON_BOT, {"Crouch"}, "Crouch"},
    {GB_SETWALK, ON_BOT, {"Walk"}, "Walk"},
    {GB_TRACE, ON_BOT | ON_CONTROL, {"To"}, "To"},
    {GB_TRACE, ON_CONTROL, {"From"}, "From"},
    {GB_TURNTO,
     ON_BOT,
     {"Target", "Location", "Rotation", "x", "yaw", "pitch"},
     "Target, Location or Rotation"},
};

/* The server ignores a value outside these. Its settings can raise the top speed. */
static const struct {
    enum message_type type;
    enum severity severity;
    const char *name;
    double least;
    double most;
} ranges[] = {
    {GB_CONF, SEVERITY_ERROR, "VisionTime", 0.05, 2},
    {GB_CONF, SEVERITY_NOTE, "SpeedMultiplier", 0.1, 2},
    {GB_SETGAMESPEED, SEVERITY_ERROR, "Speed", 0.01, 50},
};

void effects_note_message(struct effects *effects, enum message_type type, struct span text)
{
    if (type == GB_HELLO_BOT)
        effects->stage = STAGE_BEFORE_INIT;
    else if (effects->stage != STAGE_UNKNOWN && (type == GB_INITED || type == GB_BEG))
        effects->stage = STAGE_PLAYING;
    else if (type == GB_NFO)
        effects->is_deathmatch =
            span_contains_nocase(command_text(text, "Gametype"), SPAN("DeathMatch"));
}

static bool has_any(struct span command, const char *const *names)
{
    while (*names != NULL && !command_has(command, *names))
        names++;
    return *names != NULL;
}

static void check_needs(enum message_type type, const struct line *command,
                        unsigned int connections, lint_finding_list *findings)
{
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        if (needs[i].type == type && (connections & ~needs[i].connections) == 0 &&
            !has_any(command->text, needs[i].names))
            lint_findings_add(findings, command, RULE_MISSING_VALUE, SEVERITY_ERROR, "%s needs %s",
                              message_type_name(type), needs[i].words);
}

static void check_ranges(enum message_type type, const struct line *command,
                         lint_finding_list *findings)
{
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        if (ranges[i].type != type || !command_has(command->text, ranges[i].name))
            continue;

        const double value = command_number(command->text, ranges[i].name);

        if (value < ranges[i].least || value > ranges[i].most)
            lint_findings_add(findings, command, RULE_OUT_OF_RANGE, ranges[i].severity,
                              "%s's %s is ignored unless it is from %g to %g",
                              message_type_name(type), ranges[i].name, ranges[i].least,
                              ranges[i].most);
    }
}

static bool works_before_init(enum message_type type, struct span command)
{
    static const enum message_type types[] = {GB_READY,  GB_PASSWORD, GB_INIT,       GB_PING,
                                              GB_QUIT,   GB_GETNAVS,  GB_DISCONNECT, GB_GETINVS,
                                              GB_GETITC, GB_ADDRAY,   GB_REC,        GB_STOPREC};

    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (type == types[i])
            return true;
    /* Pogamut always sends this one, and its INIT has the name again. */
    return type == GB_CONF && command_has(command, "Name");
}

static void check_order(struct effects *effects, enum message_type type, const struct line *command,
                        lint_finding_list *findings)
{
    if (effects->stage == STAGE_BEFORE_INIT && !works_before_init(type, command->text))
        lint_findings_add(findings, command, RULE_WRONG_ORDER, SEVERITY_ERROR,
                          "%s is ignored before INIT", message_type_name(type));
    else if (effects->stage == STAGE_PLAYING && (type == GB_INIT || type == GB_READY))
        lint_findings_add(findings, command, RULE_WRONG_ORDER, SEVERITY_ERROR,
                          "%s is ignored once the bot has joined", message_type_name(type));
    else if (effects->stage == STAGE_BEFORE_INIT && type == GB_INIT)
        effects->stage = STAGE_INIT_SENT;
}

/* With FadeOut, the bot wants only the bubble over its head. */
static bool is_unheard_message(const struct effects *effects, struct span command)
{
    return effects->is_deathmatch && !command_flag(command, "Global") &&
           !command_has(command, "Id") && !command_has(command, "FadeOut");
}

static bool is_empty_ray(struct span command)
{
    return !span_equal(command_text(command, "Id"), SPAN("Default")) &&
           !command_has(command, "Length");
}

static bool is_misspelled_axis(struct span axis)
{
    return span_equal_nocase(axis, SPAN("Vertical")) && !span_equal(axis, SPAN("Vertical"));
}

void effects_check(struct effects *effects, enum message_type type, const struct line *command,
                   unsigned int connections, lint_finding_list *findings)
{
    check_order(effects, type, command, findings);
    check_needs(type, command, connections, findings);
    check_ranges(type, command, findings);
    if (type == GB_MESSAGE && is_unheard_message(effects, command->text))
        lint_findings_add(findings, command, RULE_MISSING_VALUE, SEVERITY_ERROR,
                          "in a deathmatch, nobody gets a MESSAGE without Global or Id");
    else if (type == GB_ADDRAY && is_empty_ray(command->text))
        lint_findings_add(findings, command, RULE_MISSING_VALUE, SEVERITY_ERROR,
                          "ADDRAY needs Length");
    else if (type == GB_ROTATE && is_misspelled_axis(command_text(command->text, "Axis")))
        lint_findings_add(findings, command, RULE_WRONG_CASE, SEVERITY_ERROR,
                          "ROTATE turns sideways unless its Axis is spelled Vertical");
}
