#include "analyze/report/report.h"

#include "cli/command.h"

static struct report_request request;
static word_list navmeshes;

static const struct option_spec options[] = {
    {"output", "FILE", "the file to write; - is standard output", 'o',
     .text = &request.output_path},
    {"navmesh", "FILE", "a Pogamut navmesh, to draw its map's floor from; may be repeated",
     .list = &navmeshes},
    ROSTER_OPTION(request.tapes.roster_path),
    {"follow", NULL, "keep the page fresh while the match is recorded", 'f',
     .flag = &request.follows},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    size_t flaw_count = 0;

    request.tapes.paths = arguments->operands;
    request.tapes.path_count = arguments->operand_count;
    request.navmesh_paths = navmeshes.items;
    request.navmesh_count = navmeshes.count;
    if (request.output_path == NULL || (request.follows && strcmp(request.output_path, "-") == 0)) {
        error_set(&error, "name the file to write, as in -o report.html");
        return command_fail(&error);
    }
    if (!report_write(&request, &flaw_count, &error))
        return command_fail(&error);
    return flaw_count > 0 ? EXIT_FINDING : EXIT_FINE;
}

const struct command report_command = {
    .name = "report",
    .usage = "TAPE... -o FILE [OPTION]...",
    .summary = "write an HTML report, with a map that plays the match back",
    .description = "Writes one HTML file, which loads nothing from the network, for all the\n"
                   "matches on the tapes: scoreboard, charts, and the map from above. Pick a bot\n"
                   "to see the match as it did. A click on an event shows the lines around it and\n"
                   "the replay command that goes there.",
    .examples = "gbtape report match.db -o match.html\n"
                "gbtape report cup/*.db --roster roster.csv -o cup.html\n"
                "gbtape report 'cup-*.db' --follow -o live.html",
    .options = options,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
