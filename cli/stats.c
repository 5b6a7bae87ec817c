#include "analyze/output/stats.h"

#include "analyze/analysis.h"
#include "cli/command.h"

static int format;
static word_list sections;
static word_list compared;
static const char *player;

static const struct option_spec options[] = {
    {"format", FORMAT_NAMES, "how to print; the default is text", .choice = &format},
    {"section", "NAME", "print only this section; may be repeated", 's', .list = &sections},
    {"player", "NAME", "print only this player, in more detail", 'p', .text = &player},
    {"compare", "NAME[@TAPES]", "give it twice to set two bots side by side", .list = &compared},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    const struct analysis_request tapes = {arguments->operands, arguments->operand_count, false};
    struct stats_request request = {.format = (enum format)format,
                                    .sections = sections.items,
                                    .section_count = sections.count,
                                    .player = player};
    struct analysis analysis;
    struct error error;

    if (compared.count == COUNT_OF(request.compared)) {
        memcpy(request.compared, compared.items, sizeof request.compared);
    } else if (compared.count > 0) {
        error_set(&error, "give --compare twice, once for each bot");
        return command_fail(&error);
    }
    if (!stats_check(&request, &error) || !analysis_open(&analysis, &tapes, &error))
        return command_fail(&error);
    const bool ok = stats_print(analysis.db, &request, stdout, &error);
    analysis_close(&analysis);
    if (!ok)
        return command_fail(&error);
    return analysis.flaw_count > 0 ? EXIT_FINDING : EXIT_FINE;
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
        "reactions, lags, findings, kills, scores, occupancy, standings, comparison, all.",
    .examples = "gbtape stats match.db\n"
                "gbtape stats match.db --player Hunter --section weapons,stuck\n"
                "gbtape stats league/*.db --section standings --format csv\n"
                "gbtape stats v1/*.db v2/*.db --compare 'Bot@v1/*' --compare 'Bot@v2/*'",
    .options = options,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
