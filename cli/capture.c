#include "cli/bot_options.h"

#include "capture/capture.h"

static struct capture_options capture = {.most_connections = 4096};
static const char *server = LOOPBACK_HOST;
static word_list routes;
static word_list ignored;
static bool attaches;
static bool is_exact;

static const struct option_spec options[] = {
    {"server", "HOST", "where the game runs (default: 127.0.0.1)", .text = &server},
    {"route", "[HOST:]PORT=[HOST:]PORT",
     "listen on the first and relay to the second; may be repeated (default: 4000, 4001 and 4002 "
     "to the server's 3000, 3001 and 3002)",
     .list = &routes},
    {"keep-passwords", NULL, "do not mask passwords on the tape",
     .flag = &capture.tapes.keeps_passwords},
    {"rotate-matches", NULL, "start a new tape each time the last bot leaves",
     .flag = &capture.tapes.rotates_between_matches},
    {"rotate-size", "SIZE", "start a new tape when this one passes a size such as 500M",
     .bytes = &capture.tapes.rotate_bytes},
    {"max-connections", "N", "refuse clients beyond this many (default: 4096)",
     .count = &capture.most_connections},
    {"ignore", "RULE,...", "do not warn of these rules of 'gbtape lint'", .list = &ignored},
    {"exact", NULL,
     "hold the bot's events back for as long as it thinks: a surer replay, but a less fair match",
     .flag = &is_exact},
    ATTACH_OPTION(attaches),
    {0},
};

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    bool is_fine = false;
    bool ok = bot_options_given(arguments, &capture.bot, &error) &&
              rule_set_parse(ignored.items, ignored.count, &capture.tapes.ignored_rules, &error);

    capture.bot.is_exact = is_exact;
    capture.tapes.name = arguments->operands[0];
    if (routes.count == 0) {
        ARRAY_PUSH(&routes, "4000=3000");
        ARRAY_PUSH(&routes, "4001=3001");
        ARRAY_PUSH(&routes, "4002=3002");
    }
    capture.route_count = routes.count;
    capture.routes = xcalloc(capture.route_count, sizeof *capture.routes);
    for (size_t i = 0; ok && i < capture.route_count; i++)
        ok = route_parse(routes.items[i], server, &capture.routes[i], &error);
    ok = ok && (!attaches || bot_options_attach(&capture.bot, &error)) &&
         capture_run(&capture, &is_fine, &error);
    bot_options_free(&capture.bot);
    free(capture.routes);
    if (!ok)
        return command_fail(&error);
    return is_fine ? EXIT_FINE : EXIT_FINDING;
}

const struct command capture_command = {
    .name = "capture",
    .usage = "TAPE [OPTION]... [-- BOT...]",
    .summary = "relay between bots and the game, and record everything",
    .description =
        "Relays each connection unchanged and appends it to TAPE, whose name can hold\n"
        "strftime conversions such as %F. Ctrl-C or SIGTERM stops it, and SIGHUP starts a\n"
        "new tape. It listens on 127.0.0.1 unless a route names another host.\n\n"
        "With BOT..., it starts the bot with a clock and random bytes that it stores, so\n"
        "that a replay repeats this very run, and it stops when the bot is done.\n\n" BOT_HELP,
    .examples = "gbtape capture match.db --server ut.example.org\n"
                "gbtape capture match.db -- java -jar hunter.jar\n"
                "gbtape capture 'cup-%F-%H%M.db' --route 0.0.0.0:4000=3000 --rotate-matches",
    .options = options,
    .shared_options = bot_option_specs,
    .fewest_operands = 1,
    .most_operands = 1,
    .bot = BOT_OPTIONAL,
    .run = run,
};
