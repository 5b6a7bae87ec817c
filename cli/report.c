#include "analyze/report/report.h"

#include "cli/command.h"

static const char *output_path;

static const struct option_spec options[] = {
    {"output", "FILE", "the file to write; - is standard output", 'o', .text = &output_path},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    const struct report_request request = {arguments->operands, arguments->operand_count,
                                           output_path};
    struct error error;
    size_t flaw_count = 0;

    if (output_path == NULL) {
        error_set(&error, "name the file to write, as in -o report.html");
        return command_fail(&error);
    }
    if (!report_write(&request, &flaw_count, &error))
        return command_fail(&error);
    return flaw_count > 0 ? EXIT_FINDING : EXIT_FINE;
}

const struct command report_command = {
    .name = "report",
    .usage = "TAPE... -o FILE",
    .summary = "write an HTML report, with a map that plays the match back",
    .description = "Writes one HTML file, which loads nothing from the network, for all the\n"
                   "matches on the tapes: scoreboard, charts, and the map from above. A click on\n"
                   "a death or a stuck spot shows the lines around it and the replay command\n"
                   "that goes there.",
    .examples = "gbtape report match.db -o match.html\n"
                "gbtape report league/*.db -o league.html",
    .options = options,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
