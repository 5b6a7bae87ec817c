#include "cli/bot_options.h"

#include "cli/moments.h"
#include "cli/speed.h"
#include "lib/tape/read/moment.h"
#include "replay/replay.h"

static struct replay_options replay;
static const char *listen_at;
static const char *speed;
static int64_t fault_seed = 1;
static bool attaches;
static bool is_debugged;

static const struct option_spec options[] = {
    {"connection", "N,...", "play these (default: each in turn; with BOT, the first run or bot)",
     .text = &replay.choice.connections},
    TOGETHER_OPTION(replay.choice),
    {"listen", "[HOST:]PORT", "where to listen (default: 3000; with BOT, a free port)",
     .text = &listen_at},
    {"speed", "X|max", "times real speed (default: 1; with BOT, max)", .text = &speed},
    {"from", "WHEN", "start here, after the handshake and what the bot knew by then",
     .text = &replay.from},
    {"to", "WHEN", "stop here", .text = &replay.to},
    {"debug", NULL, "no timeouts, and time stands at breakpoints; --from is reached from the start",
     .flag = &is_debugged},
    ATTACH_OPTION(attaches),
    COMPUTE_PATHS_OPTION(replay.play.computes_paths),
    {"once", NULL, "exit after serving one client", .flag = &replay.serves_once},
    {"await-commands", NULL,
     "wait for each command that the tape expects; for a bot beyond control",
     .old_name = "lockstep", .flag = &replay.play.awaits_commands},
    {"paused", NULL, "at a terminal, start paused", .flag = &replay.starts_paused},
    {"traffic", NULL, "print the lines as they go by", .flag = &replay.shows_traffic},
    {"split", NULL, "fault: cut the reads at random places", .flag = &replay.play.faults.splits},
    {"lag", "TIME", "fault: delay each read by up to this long",
     .duration_us = &replay.play.faults.most_lag_us},
    {"drop", "WHEN", "fault: reset the connection here, in mid-line", .text = &replay.drop_at},
    {"fault-seed", "N", "other random faults (default: 1)", .integer = &fault_seed},
    {0},
};

static bool complete_options(const struct arguments *arguments, struct error *error)
{
    struct bot_options *const bot = &replay.play.bot;

    replay.play.faults.rng.state = (uint64_t)fault_seed;
    if (!bot_options_given(arguments, bot, error) || (attaches && !bot_options_attach(bot, error)))
        return false;
    if (is_debugged && bot->command == NULL)
        return FAIL(error, "--debug needs to be in charge of the bot: give '-- BOT' or --attach");
    if (is_debugged) {
        bot->is_debugged = true;
        bot->timeout_us = bot->connect_timeout_us = TAPE_LATEST_US;
    }
    if (listen_at == NULL)
        listen_at = bot->command != NULL ? "0" : "3000";
    return endpoint_parse(span_of(listen_at), &replay.endpoint, error) &&
           speed_parse(speed, bot, &replay.play.speed, error);
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    bool is_fine = false;
    struct tape *const tape =
        complete_options(arguments, &error) ? tape_open(arguments->operands[0], &error) : NULL;
    const bool ok = tape != NULL &&
                    moments_prepare(tape, &replay.from, &replay.to, &replay.drop_at, &error) &&
                    replay_run(tape, &replay, &is_fine, &error);
    const enum exit_status status = command_finish(tape, ok, &error);

    bot_options_free(&replay.play.bot);
    return status == EXIT_FINE && !is_fine ? EXIT_FINDING : status;
}

const struct command replay_command = {
    .name = "replay",
    .usage = "TAPE [OPTION]... [-- BOT...]",
    .summary = "play a recording back, as a fake server",
    .description =
        "Sends the recorded bytes in the recorded reads, and waits where the server was\n"
        "answering READY, PASSWORD or INIT. With BOT..., it starts the bot with the\n"
        "tape's clock and seed and sends each read when the bot is idle, so that the bot\n"
        "repeats itself. At a terminal, keys pause it, step it and change its "
        "speed.\n\n" MOMENT_HELP "\n\n" BOT_HELP,
    .examples = "gbtape replay match.db -- java -jar hunter.jar\n"
                "gbtape replay match.db --debug --from death-1s --attach\n"
                "gbtape replay match.db --split --fault-seed 7 -- ./bot {host} {port}",
    .options = options,
    .shared_options = bot_option_specs,
    .fewest_operands = 1,
    .most_operands = 1,
    .bot = BOT_OPTIONAL,
    .run = run,
};
