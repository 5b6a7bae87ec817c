#include <unistd.h>

#include "replay/compare/compare.h"

#include "analyze/output/bot_figures.h"
#include "analyze/report/report.h"
#include "cli/match_options.h"
#include "lib/stats/difference.h"
#include "lib/tape/read/moment.h"
#include "lib/util/secrets.h"

enum { MOST_MATCHES = 10000 };

static bool write_report(char *const *tapes, size_t count, const char *roster, const char *path,
                         struct error *error)
{
    const struct report_request request = {{tapes, count, .roster_path = roster},
                                           .output_path = path};
    size_t flaw_count = 0;

    return report_write(&request, &flaw_count, error);
}

static struct match_arguments match = MATCH_ARGUMENTS;
static struct compare_options compare = {.most_pairs = DEFAULT_MOST_MATCHES,
                                         .margin = MARGIN_BY_SCATTER,
                                         .read_figures = bot_figures_read,
                                         .write_report = write_report};
static const char *base;
static int format;
static int64_t jobs;

static const struct option_spec options[] = {
    {"base", "COMMAND", "starts the bot to compare with, by sh -c", .text = &base},
    MATCH_OPTIONS(match),
    {"figure", "SQL", "on player_stats; more is better (default: what wins the game)",
     .text = &compare.figure},
    {"margin", "X", "a smaller difference is level (default: half a match's scatter)",
     .number = &compare.margin},
    {"matches", "N", "the most to play with each bot (default: 300)", .count = &compare.most_pairs},
    {"out", "DIR", "keep the tapes there, and write a report", .text = &compare.folder},
    {"junit", "FILE", "also write the verdict as JUnit XML", .text = &compare.junit_path},
    {"format", "text|json", "how to print; the default is text", .choice = &format},
    {"jobs", "N", "matches to play at once (default: one for each core)", 'j', .count = &jobs},
    {0},
};

static bool complete_options(const struct arguments *arguments, struct error *error)
{
    static char shell[] = "sh";
    static char shell_option[] = "-c";
    static char *base_command[] = {shell, shell_option, NULL, NULL};
    struct bot_options *const bot = &compare.bots[NEW_BOT];

    if (base == NULL)
        return FAIL(error, "give the command that starts the old bot, as in --base './old-bot'");
    if (!bot_options_given(arguments, bot, error))
        return false;
    base_command[2] = xstrdup(base);
    secrets_add_from_command(base_command, environ);
    compare.bots[BASE_BOT] = *bot;
    compare.bots[BASE_BOT].command = base_command;
    compare.seed = bot->seed != BOT_UNSET ? bot->seed : DEFAULT_SEED;
    compare.jobs = (size_t)jobs;
    compare.prints_json = format > 0;
    if (compare.most_pairs > MOST_MATCHES || compare.seed > INT64_MAX - MOST_MATCHES)
        return FAIL(error, "the limits are %d matches, and seeds of 18 digits", MOST_MATCHES);
    return compare.junit_path == NULL || !tape_is_tape(compare.junit_path) ||
           FAIL(error, "--junit would overwrite the tape %s", compare.junit_path);
}

/* The plan's tape is the caller's to close. */
static struct match_plan *open_plan(const char *path, char *const *bot, struct error *error)
{
    struct tape *const tape = tape_open(path, error);
    struct match_options given;
    struct match_plan *const plan = tape != NULL && match_options_given(&match, tape, &given, error)
                                        ? match_plan_new(tape, &given, bot, error)
                                        : NULL;

    if (plan == NULL)
        tape_close(tape);
    return plan;
}

static enum exit_status run(const struct arguments *arguments)
{
    static const enum exit_status statuses[] = {[COMPARE_FINE] = EXIT_FINE,
                                                [COMPARE_WORSE] = EXIT_FINDING,
                                                [COMPARE_UNCLEAR] = EXIT_TROUBLE};
    struct match_plan **const plans =
        xcalloc(arguments->operand_count, sizeof(struct match_plan *));
    enum compare_status status = COMPARE_UNCLEAR;
    struct error error;
    bool ok = complete_options(arguments, &error);

    for (size_t i = 0; ok && i < arguments->operand_count; i++) {
        plans[i] = open_plan(arguments->operands[i], arguments->bot, &error);
        ok = plans[i] != NULL;
        compare.plan_count += ok;
    }
    compare.plans = plans;
    ok = ok && compare_run(&compare, &status, &error);
    for (size_t i = 0; i < compare.plan_count; i++) {
        struct tape *const tape = plans[i]->tape;

        match_plan_free(plans[i]);
        tape_close(tape);
    }
    free((void *)plans);
    return ok ? statuses[status] : command_fail(&error);
}

const struct command compare_command = {
    .name = "compare",
    .usage = "TAPE... --base COMMAND [OPTION]... -- BOT...",
    .summary = "tell whether a changed bot plays better or worse",
    .description =
        "Lets the base and the new bot play simulated matches on the tapes' maps, until\n"
        "it is sure of a verdict. The status is 0 for identical, better and level, 1 for\n"
        "worse, and 2 for unclear. Ctrl-C prints what is known so far.\n\n" MOMENT_HELP
        "\n\n" BOT_HELP,
    .examples = "gbtape compare tapes/*.db --time 3m --base ./old-bot -- ./bot\n"
                "gbtape compare duel.db --figure=-deaths --base ./old-bot -- ./bot\n"
                "gbtape compare duel.db --from death-9s --time 20s --base ./old -- ./new",
    .options = options,
    .shared_options = bot_option_specs,
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .bot = BOT_REQUIRED,
    .run = run,
};
