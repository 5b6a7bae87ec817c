#include "analyze/output/lint.h"

#include "analyze/analysis.h"
#include "cli/command.h"

static int format;
static word_list ignored;

static const struct option_spec options[] = {
    {"format", "text|json", "how to print; the default is text", .choice = &format},
    {"ignore", "RULE,...", "switch these rules off; may be repeated", .list = &ignored},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    static struct analysis_request tapes;
    struct rule_set rules = {0};
    struct analysis analysis;
    struct error error;
    size_t error_count = 0;

    tapes.paths = arguments->operands;
    tapes.path_count = arguments->operand_count;
    needs_add(&tapes.needs, "findings players");
    if (!rule_set_parse(ignored.items, ignored.count, &rules, &error) ||
        !analysis_open(&analysis, &tapes, &error))
        return command_fail(&error);
    const bool ok =
        lint_print(analysis.db, (enum format)format, &rules, stdout, &error_count, &error);
    const size_t flaw_count = analysis.flaw_count;

    analysis_close(&analysis);
    if (!ok)
        return command_fail(&error);
    return error_count > 0 || flaw_count > 0 ? EXIT_FINDING : EXIT_FINE;
}

const struct command lint_command = {
    .name = "lint",
    .usage = "TAPE... [OPTION]...",
    .summary = "find commands that the server ignored, and cheats",
    .description =
        "Holds every command against what GameBots2004 understands. Each finding comes\n"
        "with its first line, and a time that 'gbtape cat --from' takes. The status is 1\n"
        "if any is an error; a note may be nothing.\n"
        "\n"
        "Rules: unknown-command, malformed-command, wrong-connection, unknown-attribute,\n"
        "missing-value, malformed-value, nan-value, wrong-case, out-of-range,\n"
        "wrong-order, bare-lf, unknown-id, unanswered-request, empty-path, no-ammo,\n"
        "dodge-too-soon, cheat, advantage.",
    .examples = "gbtape lint match.db\n"
                "gbtape lint cup/*.db --ignore unknown-id,no-ammo --format json",
    .options = options,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .run = run,
};
