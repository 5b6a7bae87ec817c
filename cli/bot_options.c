#include "cli/bot_options.h"

#include <inttypes.h>

#include "lib/bot/failure/output.h"
#include "lib/bot/process/attachment.h"
#include "lib/util/clock.h"
#include "lib/util/secrets.h"
#include "lib/util/text.h"

static const int64_t STEP_TIMEOUT_US = 10 * SECOND;
static const int64_t START_TIMEOUT_US = 30 * SECOND;

static int64_t seed = BOT_UNSET;
static int64_t settle_us = BOT_UNSET;
static int64_t timeout_us = BOT_UNSET;
static int64_t connect_timeout_us = BOT_UNSET;
static const char *pattern_text;
static bool without_lockstep;
static bool without_clock;
static bool without_random;
static bool without_hashes;
static bool has_real_files;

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
    {"real-files", NULL, "let the bot change your files, as it does in a live match",
     .flag = &has_real_files},
    {0},
};

/* Every option of the table that was given is repeated. The seed may come from a baseline. */
static void append_replay_command(const struct bot_options *options, const char *tape,
                                  struct span more_options, struct buffer *out)
{
    buffer_printf(out, "    gbtape replay ");
    text_append_shell(out, span_of(tape));
    buffer_append(out, more_options);
    if (options->seed != BOT_UNSET)
        buffer_printf(out, " --seed %" PRId64, options->seed);
    for (const struct option_spec *spec = bot_option_specs; spec->name != NULL; spec++) {
        if (spec->flag != NULL && *spec->flag)
            buffer_printf(out, " --%s", spec->name);
        if (spec->duration_us != NULL && *spec->duration_us != BOT_UNSET)
            buffer_printf(out, " --%s %.10gs", spec->name, clock_seconds(*spec->duration_us));
        if (spec->text != NULL && *spec->text != NULL) {
            buffer_printf(out, " --%s ", spec->name);
            text_append_shell(out, span_of(*spec->text));
        }
    }
    buffer_printf(out, " --");
    for (char *const *word = options->command; *word != NULL; word++) {
        char *const masked = xstrdup(*word);

        secrets_mask(masked, strlen(masked));
        buffer_push(out, ' ');
        text_append_shell(out, span_of(masked));
        free(masked);
    }
    buffer_push(out, '\n');
}

static int64_t given_or(int64_t given_us, int64_t otherwise_us)
{
    return given_us > 0 ? given_us : otherwise_us;
}

bool bot_options_given(const struct arguments *arguments, struct bot_options *options,
                       struct error *error)
{
    struct output output = {0};

    if (pattern_text != NULL && strlen(pattern_text) >= PATTERN_CAPACITY)
        return FAIL(error, "the pattern is longer than the limit of %d bytes",
                    PATTERN_CAPACITY - 1);
    if (pattern_text != NULL && !output_set_pattern(&output, pattern_text, error))
        return false;
    output_free(&output);
    if (arguments->bot != NULL)
        secrets_add_from_command(arguments->bot, environ);
    *options = (struct bot_options){
        .command = arguments->bot,
        .controls = (without_lockstep ? 0 : CONTROL_LOCKSTEP) |
                    (without_lockstep || without_clock ? 0 : CONTROL_CLOCK | CONTROL_VIRTUAL_TIME) |
                    (without_random ? 0 : CONTROL_RANDOM) | (without_hashes ? 0 : CONTROL_HASHES),
        .seed = seed,
        .settle_us = settle_us,
        .timeout_us = given_or(timeout_us, STEP_TIMEOUT_US),
        .connect_timeout_us = given_or(connect_timeout_us, given_or(timeout_us, START_TIMEOUT_US)),
        .changes_real_files = has_real_files,
        .pattern = pattern_text,
        .append_replay_command = append_replay_command,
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
