#include "analyze/output/stats.h"

#include "analyze/output/live.h"
#include "analyze/output/requirements.h"
#include "cli/command.h"

static int format;
static word_list sections;
static word_list compared;
static struct stats_request request;
static struct analysis_request tapes;
static bool follows;
static word_list rules;
static struct requirements requirements;
static bool are_rules_met = true;

static const struct option_spec options[] = {
    {"format", FORMAT_NAMES, "how to print; the default is text", .choice = &format},
    {"section", "NAME", "print only this section; may be repeated", 's', .list = &sections},
    {"player", "NAME", "print only this player, with its largest gaps to the field", 'p',
     .text = &request.player},
    {"compare", "NAME[@TAPES]", "give it twice to set two bots side by side", .list = &compared},
    {"require", "RULE", "an SQL condition on player_stats that each bot must meet; may be repeated",
     .list = &rules},
    {"junit", "FILE", "also write the rules' results as JUnit XML",
     .text = &requirements.junit_path},
    ROSTER_OPTION(tapes.roster_path),
    {"follow", NULL, "show the scoreboard and the kills while the match is recorded", 'f',
     .flag = &follows},
    {0},
};

static bool prints_figures(void)
{
    return rules.count == 0 || format != FORMAT_TEXT || sections.count + compared.count > 0;
}

static bool complete_request(struct error *error)
{
    request.format = (enum format)format;
    request.sections = sections.items;
    request.section_count = sections.count;
    if (compared.count == COUNT_OF(request.compared))
        memcpy(request.compared, compared.items, sizeof request.compared);
    else if (compared.count > 0)
        return FAIL(error, "give --compare twice, once for each bot");
    if (follows && (format != FORMAT_TEXT || sections.count + compared.count + rules.count > 0 ||
                    request.player))
        return FAIL(error, "--follow shows the scoreboard and the kills as text, so it takes no "
                           "--format, --section, --player, --compare or --require");
    requirements = (struct requirements){.rules = rules.items,
                                         .count = rules.count,
                                         .player = request.player,
                                         .junit_path = requirements.junit_path};
    if (requirements.junit_path != NULL && rules.count == 0)
        return FAIL(error, "--junit needs a rule to test; give --require");
    if (requirements.junit_path != NULL && tape_is_tape(requirements.junit_path))
        return FAIL(error, "--junit would overwrite the tape %s", requirements.junit_path);
    if (rules.count > 0)
        requirements_add_needs(&requirements, &tapes.needs);
    return follows || !prints_figures() || stats_check(&request, &tapes, error);
}

static bool print(size_t *flaw_count, struct error *error)
{
    struct analysis analysis;

    if (!analysis_open(&analysis, &tapes, error))
        return false;
    const bool ok = (!prints_figures() || stats_print(&analysis, &request, stdout, error)) &&
                    (rules.count == 0 ||
                     requirements_test(analysis.db, &requirements,
                                       prints_figures() ? stderr : stdout, &are_rules_met, error));

    *flaw_count = analysis.flaw_count;
    analysis_close(&analysis);
    return ok;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    size_t flaw_count = 0;

    tapes.paths = arguments->operands;
    tapes.path_count = arguments->operand_count;
    if (!complete_request(&error) ||
        !(follows ? live_show(&tapes, stdout, &flaw_count, &error) : print(&flaw_count, &error)))
        return command_fail(&error);
    return flaw_count > 0 || !are_rules_met ? EXIT_FINDING : EXIT_FINE;
}

const struct command stats_command = {
    .name = "stats",
    .usage = "TAPE... [OPTION]...",
    .summary = "print kills, damage, pathing and standings",
    .description =
        "Finds the matches on the tapes, merges all the connections of each, and prints\n"
        "its statistics. What the tape cannot tell is ? in text, null in JSON and empty\n"
        "in CSV.\n"
        "\n"
        "Sections: scoreboard, players, teams, disagreements, matrix, fighting, damage,\n"
        "weapons, opponents, movement, stuck, categories, items, objectives, explosions,\n"
        "reactions, lags, findings, kills, scores, occupancy, standings, cross, results,\n"
        "omissions, comparison, advice, field, accuracy, habits, states, fights, all.",
    .examples = "gbtape stats match.db\n"
                "gbtape stats match.db --player Hunter --section weapons,stuck\n"
                "gbtape stats cup/*.db --roster roster.csv --section standings --format csv\n"
                "gbtape stats match.db --require 'longest_stuck <= 5 AND finished'\n"
                "gbtape stats 'cup-*.db' --follow\n"
                "gbtape stats v1/*.db v2/*.db --compare 'Bot@v1/*' --compare 'Bot@v2/*'",
    .options = options,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
