#include "cli/bot_options.h"

#include "lib/util/clock.h"
#include "replay/fuzz/fuzz.h"

enum { USUAL_RUNS = 500 };

static struct fuzz_options fuzz = {.time_us = NEVER, .shrink_time_us = 60 * SECOND, .seed = 1};
static int64_t jobs;

static const struct option_spec options[] = {
    {"out", "DIR", "the folder for the failures' tapes", 'o', .text = &fuzz.folder},
    {"runs", "N", "stop after this many (default: 500, or no limit with --time)",
     .count = &fuzz.most_runs},
    {"time", "TIME", "start no run after this long", .duration_us = &fuzz.time_us},
    {"fuzz-seed", "N", "chooses the variations (default: 1)", .integer = &fuzz.seed},
    {"shrink-time", "TIME", "shrink each failure for at most this long (default: 1m)",
     .duration_us = &fuzz.shrink_time_us},
    {"connection", "N,...", "only these, each with its run (default: each run or bot)",
     .text = &fuzz.choice.connections},
    TOGETHER_OPTION(fuzz.choice),
    {"junit", "FILE", "also write the results as JUnit XML", .text = &fuzz.junit_path},
    {"jobs", "N", "bots to run at once (default: one for each core)", 'j', .count = &jobs},
    {0},
};

static bool prepare(const struct arguments *arguments, struct error *error)
{
    fuzz.paths = arguments->operands;
    fuzz.path_count = arguments->operand_count;
    fuzz.jobs = (size_t)jobs;
    if (fuzz.most_runs == 0)
        fuzz.most_runs = fuzz.time_us == NEVER ? USUAL_RUNS : INT64_MAX;
    if (fuzz.folder == NULL)
        return FAIL(error, "name a folder for what it finds, as in --out failures");
    if (fuzz.junit_path != NULL && tape_is_tape(fuzz.junit_path))
        return FAIL(error, "--junit would overwrite the tape %s", fuzz.junit_path);
    return bot_options_given(arguments, &fuzz.bot, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    size_t failure_count = 0;

    if (!prepare(arguments, &error) || !fuzz_run(&fuzz, &failure_count, &error))
        return command_fail(&error);
    return failure_count > 0 ? EXIT_FINDING : EXIT_FINE;
}

const struct command fuzz_command = {
    .name = "fuzz",
    .usage = "TAPE... --out DIR [OPTION]... -- BOT...",
    .summary = "find a bot's bugs in matches that could have been",
    .description =
        "Runs the bot on variations of the tapes, and in simulated matches on their maps:\n"
        "with other seeds, other networks, and turns of the game that the real server\n"
        "could send. Each distinct failure is explained, shrunk and saved in DIR as a\n"
        "tape on which 'gbtape replay' fails; DIR/whole has the tapes before shrinking.\n"
        "The status is 1 if it found any. Ctrl-C keeps them.\n\n" BOT_HELP,
    .examples = "gbtape fuzz match.db --out failures -- ./bot {host} {port}\n"
                "gbtape fuzz tapes/*.db --out failures --time 10m -- java -jar hunter.jar",
    .options = options,
    .shared_options = bot_option_specs,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .bot = BOT_REQUIRED,
    .run = run,
};
