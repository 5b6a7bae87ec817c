#include "cli/bot_options.h"

#include "lib/bot/process/attachment.h"
#include "lib/util/clock.h"

static const int64_t STEP_TIMEOUT_US = 10 * SECOND;
static const int64_t START_TIMEOUT_US = 30 * SECOND;

static int64_t seed = BOT_UNSET;
static int64_t settle_us = BOT_UNSET;
static int64_t timeout_us;
static int64_t connect_timeout_us;
static const char *pattern_text;
static regex_t pattern;
static bool without_lockstep;
static bool without_clock;
static bool without_random;
static bool without_hashes;

const struct option_spec bot_option_specs[] = {
    {"seed", "N", "another seed: sets where the bot's clock starts, and its random bytes",
     .integer = &seed},
    {"timeout", "TIME", "call the bot hung after this long on one step (default: 10s)",
     .duration_us = &timeout_us},
    {"connect-timeout", "TIME", "how long it may take to start (default: 30s, or --timeout)",
     .duration_us = &connect_timeout_us},
    {"pattern", "REGEX", "a line of the bot's output that matches this is a failure",
     .text = &pattern_text},
    {"settle", "TIME", "real time to wait after each batch, for a bot beyond control",
     .duration_us = &settle_us},
    {"no-lockstep", NULL, "do not wait for the bot to fall idle; implies --no-clock",
     .flag = &without_lockstep},
    {"no-clock", NULL, "leave the bot its real clocks and timers", .flag = &without_clock},
    {"no-random", NULL, "leave the bot real random bytes", .flag = &without_random},
    {"no-stable-hashes", NULL, "leave the JVM's and Python's hashes alone",
     .flag = &without_hashes},
    {0},
};

static int64_t given_or(int64_t given_us, int64_t otherwise_us)
{
    return given_us > 0 ? given_us : otherwise_us;
}

bool bot_options_given(const struct arguments *arguments, struct bot_options *options,
                       struct error *error)
{
    const int status = pattern_text ? regcomp(&pattern, pattern_text, REG_EXTENDED | REG_NOSUB) : 0;

    if (status != 0) {
        regerror(status, &pattern, error->text, sizeof error->text);
        return FAIL_WRAP(error, "the pattern '%s'", pattern_text);
    }
    *options = (struct bot_options){
        .command = arguments->bot,
        .controls = (without_lockstep ? 0 : CONTROL_LOCKSTEP) |
                    (without_lockstep || without_clock ? 0 : CONTROL_CLOCK | CONTROL_VIRTUAL_TIME) |
                    (without_random ? 0 : CONTROL_RANDOM) | (without_hashes ? 0 : CONTROL_HASHES),
        .seed = seed,
        .settle_us = settle_us,
        .timeout_us = given_or(timeout_us, STEP_TIMEOUT_US),
        .connect_timeout_us = given_or(connect_timeout_us, given_or(timeout_us, START_TIMEOUT_US)),
        .pattern = pattern_text ? &pattern : NULL,
    };
    return true;
}

bool bot_options_attach(struct bot_options *options, struct error *error)
{
    static char name[] = "the attached program";
    static char *const command[] = {name, NULL};
    static struct attachment attachment;

    if (options->command != NULL)
        return FAIL(error, "--attach stands in place of '-- BOT', so give only one of them");
    options->command = command;
    options->attachment = &attachment;
    return attachment_open(&attachment, error);
}

void bot_options_free(struct bot_options *options)
{
    if (options->attachment != NULL)
        attachment_free(options->attachment);
}
