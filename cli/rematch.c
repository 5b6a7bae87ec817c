#include "replay/rematch/rematch.h"

#include "cli/match_options.h"
#include "cli/speed.h"
#include "lib/tape/read/moment.h"

enum { MOST_MATCHES = 1000000 };

static struct match_arguments match = MATCH_ARGUMENTS;
static struct rematch_options rematch;
static const char *shard;
static const char *listen_at;
static const char *speed;
static int64_t jobs;

static const struct option_spec options[] = {
    MATCH_OPTIONS(match),
    {"matches", "N", "play N seeds, from --seed on; OUT is then a folder",
     .count = &rematch.matches},
    {"shard", "K/N", "play only the Kth of N shares of those", .text = &shard},
    {"jobs", "N", "matches to play at once (default: one for each core)", 'j', .count = &jobs},
    {"listen", "[HOST:]PORT", "serve bots that are started elsewhere; control is the next port",
     .text = &listen_at},
    {"speed", "X|max", "times real speed (default: 1; with BOT, max)", .text = &speed},
    {0},
};

static bool complete_options(const struct arguments *arguments, struct error *error)
{
    static struct endpoint endpoint;

    if (!bot_options_given(arguments, &rematch.bot, error))
        return false;
    rematch.out = arguments->operands[1];
    rematch.seed = rematch.bot.seed != BOT_UNSET ? rematch.bot.seed : DEFAULT_SEED;
    rematch.jobs = (size_t)jobs;
    rematch.endpoint = listen_at != NULL ? &endpoint : NULL;
    if (arguments->bot == NULL && listen_at == NULL)
        return FAIL(error, "give the command that starts the bot after --, or --listen for a bot "
                           "that you start yourself");
    if (rematch.matches > 0 && listen_at != NULL)
        return FAIL(error, "--listen serves one match, so it cannot go with --matches");
    if (rematch.matches == 0 && shard != NULL)
        return FAIL(error, "--shard shares out --matches, so give that too");
    if (rematch.matches > MOST_MATCHES || rematch.seed > INT64_MAX - MOST_MATCHES)
        return FAIL(error, "the limits are %d matches, and seeds of 18 digits", MOST_MATCHES);
    if (!parse_shard(shard != NULL ? shard : "1/1", &rematch.shard, error) ||
        (listen_at != NULL && !endpoint_parse(span_of(listen_at), &endpoint, error)) ||
        !speed_parse(speed, &rematch.bot, &rematch.speed, error))
        return false;
    return arguments->bot != NULL || !isinf(rematch.speed) ||
           FAIL(error, "the world cannot wait for a bot that it did not start, so --speed needs a "
                       "number");
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    bool is_fine = false;
    struct tape *const tape =
        complete_options(arguments, &error) ? tape_open(arguments->operands[0], &error) : NULL;
    const bool ok = tape != NULL && match_options_given(&match, tape, &rematch.match, &error) &&
                    rematch_run(tape, &rematch, &is_fine, &error);
    const enum exit_status status = command_finish(tape, ok, &error);

    return status == EXIT_FINE && !is_fine ? EXIT_FINDING : status;
}

const struct command rematch_command = {
    .name = "rematch",
    .usage = "TAPE OUT [OPTION]... [-- BOT...]",
    .summary = "play a new, simulated match on a tape's map",
    .description =
        "Lets the bot move, pick up, fight and die in a model of the game, on TAPE's map\n"
        "and by its rules, as fast as the bot can think. The match is saved as the new\n"
        "tape OUT, and the same --seed gives the same match. The status is 1 if a bot\n"
        "failed.\n\n" MOMENT_HELP "\n\n" BOT_HELP,
    .examples = "gbtape rematch match.db new.db --time 5m -- java -jar hunter.jar\n"
                "gbtape rematch crash.db fixed.db --from end --time 1m -- ./bot {host} {port}\n"
                "gbtape rematch duel.db out --matches 20 --opponents 0 --against ./old -- ./new",
    .options = options,
    .shared_options = bot_option_specs,
    .fewest_operands = 2,
    .most_operands = 2,
    .bot = BOT_OPTIONAL,
    .run = run,
};
