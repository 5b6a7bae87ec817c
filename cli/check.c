#include "cli/bot_options.h"

#include "cli/speed.h"
#include "lib/util/interrupt.h"
#include "lib/util/parse.h"
#include "replay/check/results.h"

static struct check_options check = {.cpu_limit_us = NEVER, .rules.tolerance = USUAL_TOLERANCE};
static struct choice choice;
static int64_t jobs;
static word_list ignored;
static const char *junit_path;
static const char *shard = "1/1";
static const char *speed;

static const struct option_spec options[] = {
    {"connection", "N,...", "only these, each with its run (default: each run or bot)",
     .text = &choice.connections},
    TOGETHER_OPTION(choice),
    {"update", NULL, "save what the bot does now as the baseline", .flag = &check.updates},
    {"allow-idle", NULL, "save a baseline though the bot does almost nothing",
     .flag = &check.allows_idle},
    {"repeat", "N",
     "run it N times, to tell a bot that differs from itself (default: 1; with --update, 2)",
     .count = &check.runs},
    {"tolerance", "X", "how far numbers may differ (default: 0.01)",
     .number = &check.rules.tolerance},
    {"ignore", "WHAT,...", "leave out a TYPE, an Attribute or a TYPE.Attribute", .list = &ignored},
    {"cpu-limit", "TIME", "fail a bot whose average batch takes more CPU time than this",
     .duration_us = &check.cpu_limit_us},
    COMPUTE_PATHS_OPTION(check.computes_paths),
    {"junit", "FILE", "also write the results as JUnit XML", .text = &junit_path},
    {"jobs", "N",
     "bots to run at once (default: one for each core, unless they may disturb each other)", 'j',
     .count = &jobs},
    {"shard", "K/N", "check only the Kth of N shares of the runs and connections", .text = &shard},
    {"speed", "X|max", "times real speed (default: max)", .text = &speed},
    {0},
};

static bool list_cases(const struct arguments *arguments, case_list *cases, struct error *error)
{
    struct shard share;

    if (!parse_shard(shard, &share, error))
        return false;
    if (junit_path != NULL && tape_is_tape(junit_path))
        return FAIL(error, "--junit would overwrite the tape %s", junit_path);
    for (size_t i = 0; i < arguments->operand_count; i++)
        if (!cases_add_tape(cases, arguments->operands[i], &choice, error))
            return false;
    cases_keep_shard(cases, share.number, share.count);
    return true;
}

static enum exit_status run_cases(case_list *cases)
{
    struct error error = {"interrupted"};

    interrupt_catch();
    cases_run(cases, &check, (size_t)jobs, results_print_case);
    if (interrupt_requested())
        return command_fail(&error);
    results_print_totals(cases);
    if (junit_path != NULL && !results_save_junit(cases, junit_path, &error))
        return command_fail(&error);
    if (results_count(cases, GRADE_ERROR) + results_count(cases, GRADE_UNCLEAR) > 0)
        return EXIT_TROUBLE;
    return results_count(cases, GRADE_FAILED) > 0 ? EXIT_FINDING : EXIT_FINE;
}

static enum exit_status run(const struct arguments *arguments)
{
    case_list cases = {0};
    struct error error;

    check.rules.ignored = ignored.items;
    check.rules.ignored_count = ignored.count;
    const bool is_ready = bot_options_given(arguments, &check.bot, &error) &&
                          speed_parse(speed, &check.bot, &check.speed, &error) &&
                          list_cases(arguments, &cases, &error);
    const enum exit_status status = is_ready ? run_cases(&cases) : command_fail(&error);
    cases_free(&cases);
    return status;
}

const struct command check_command = {
    .name = "check",
    .usage = "TAPE... [OPTION]... -- BOT...",
    .summary = "test that a bot still does what it did",
    .description =
        "Replays each run or bot connection, and compares the commands with the\n"
        "baseline TAPE.N.baseline or, where there is none, with those on the tape. The\n"
        "status is 1 if the bot differs, crashes, hangs or never connects, and 2 if it\n"
        "differs where the recording could not be repeated exactly. Without a baseline,\n"
        "a tape that shrink or fuzz made asks only that the bot does not fail.\n\n" BOT_HELP,
    .examples = "gbtape check match.db --update -- java -jar hunter.jar\n"
                "gbtape check tapes/*.db --junit results.xml -- ./bot {host} {port}",
    .options = options,
    .shared_options = bot_option_specs,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .bot = BOT_REQUIRED,
    .run = run,
};
