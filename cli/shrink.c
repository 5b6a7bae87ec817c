#include "cli/bot_options.h"

#include "lib/util/clock.h"
#include "replay/shrink/shrink.h"

static struct shrink_options shrink = {.deadline_us = NEVER};
static int64_t jobs;

static const struct option_spec options[] = {
    {"connection", "N,...", "shrink this one, with its run (default: the first that fails)",
     .text = &shrink.choice.connections},
    TOGETHER_OPTION(shrink.choice),
    {"jobs", "N",
     "bots to run at once (default: one for each core, unless they may disturb each other)", 'j',
     .count = &jobs},
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct tape *const tape = bot_options_given(arguments, &shrink.bot, &error)
                                  ? tape_open(arguments->operands[0], &error)
                                  : NULL;

    shrink.path = arguments->operands[1];
    shrink.jobs = (size_t)jobs;
    return command_finish(tape, tape != NULL && shrink_run(tape, &shrink, &error), &error);
}

const struct command shrink_command = {
    .name = "shrink",
    .usage = "TAPE OUT [OPTION]... -- BOT...",
    .summary = "find a small tape on which a bot still fails",
    .description =
        "Takes batches, events and handshake lines away for as long as the bot fails in\n"
        "the same way: with the same exception or exit status, by hanging, or with output\n"
        "that matches the pattern. Ctrl-C saves the best so far. OUT must not exist.\n\n" BOT_HELP,
    .examples = "gbtape shrink crash.db small.db -- ./bot {host} {port}\n"
                "gbtape shrink crash.db small.db --pattern NullPointer -- java -jar hunter.jar",
    .options = options,
    .shared_options = bot_option_specs,
    .fewest_operands = 2,
    .most_operands = 2,
    .bot = BOT_REQUIRED,
    .run = run,
};
