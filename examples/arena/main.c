/* The arena's command line. */
#include <getopt.h>
#include <inttypes.h>

#include "examples/arena/server.h"
#include "examples/arena/simulation.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"

enum { EXIT_TROUBLE = 2, MOST_SECONDS = 10000000, LONGEST_PASSWORD = 255 };

static const char help[] =
    "usage: arena [OPTION]...\n\n"
    "A stand-in for a UT2004 server: one deathmatch that speaks GameBots2004.\n\n"
    "Options:\n"
    "  --listen [HOST:]PORT   where bots connect; 0 picks a free port (default: 3000)\n"
    "  --control [HOST:]PORT  also open a control port, which sees every player\n"
    "  --seed N               seeds the random numbers (default: 1)\n"
    "  --seconds N            the match's length in game time (default: 600)\n"
    "  --frag-limit N         end the match when a player has this score\n"
    "  --overtime             go on beyond its length while the lead is shared\n"
    "  --speed X              a multiple of real time (default: 1)\n"
    "  --wait-for N           start the clock once N bots have joined (default: 1)\n"
    "  --natives N            add N of the game's own bots (default: 0)\n"
    "  --password TEXT        lock the server\n"
    "  --explosive-ammo       boxes of ammo explode when they are hit\n"
    "  --transcript FILE      open no port: play sample bots at once and write their\n"
    "                         traffic to FILE, or to standard output for -\n"
    "  --bots N               how many bots play for --transcript (default: 4)\n"
    "  --weakness NAME        of the first of those: " WEAKNESS_NAMES "\n\n"
    "Examples:\n"
    "  arena --natives 3\n"
    "  arena --transcript match.tsv --bots 8 --seed 7\n";

struct options {
    struct rules rules;
    struct ports ports;
    double speed;
    const char *transcript;
    int64_t bots;
    bool wants_help;
};

static bool parse_between(int64_t least, int64_t most, int64_t *value, struct error *error)
{
    if (parse_integer(span_of(optarg), value) && *value >= least && *value <= most)
        return true;
    return FAIL(error, "'%s' is no whole number from %" PRId64 " to %" PRId64, optarg, least, most);
}

static bool store_option(int code, struct options *options, struct error *error)
{
    struct rules *const rules = &options->rules;

    switch (code) {
    case 'l':
        return endpoint_parse(span_of(optarg), &options->ports.bots, error);
    case 'c':
        options->ports.has_control = true;
        return endpoint_parse(span_of(optarg), &options->ports.control, error);
    case 'd':
        return parse_between(0, INT64_MAX, &rules->seed, error);
    case 's':
        return parse_between(1, MOST_SECONDS, &rules->seconds, error);
    case 'f':
        return parse_between(0, INT32_MAX, &rules->frag_limit, error);
    case 'o':
        rules->has_overtime = true;
        return true;
    case 'k':
        return weakness_parse(optarg, &rules->weakness) ||
               FAIL(error, "'%s' is none of " WEAKNESS_NAMES, optarg);
    case 'w':
        return parse_between(0, MOST_PLAYERS, &rules->wait_for, error);
    case 'n':
        return parse_between(0, MOST_PLAYERS, &rules->natives, error);
    case 'b':
        return parse_between(1, MOST_PLAYERS, &options->bots, error);
    case 'x':
        return (parse_number(span_of(optarg), &options->speed) && options->speed >= 0.01) ||
               FAIL(error, "'%s' is no number from 0.01 up", optarg);
    case 'p':
        rules->password = optarg;
        return (strpbrk(optarg, "}\r\n") == NULL && strlen(optarg) <= LONGEST_PASSWORD) ||
               FAIL(error, "it must fit in %d bytes, with no '}' or line end", LONGEST_PASSWORD);
    case 't':
        options->transcript = optarg;
        return true;
    case 'e':
        rules->has_explosive_ammo = true;
        return true;
    default:
        options->wants_help = true;
        return true;
    }
}

static bool check_player_counts(struct options *options, struct error *error)
{
    if (options->transcript == NULL && options->bots > 0)
        return FAIL(error, "--bots needs --transcript; over TCP, --natives adds opponents");
    if (options->transcript != NULL) {
        options->bots = options->bots > 0 ? options->bots : 4;
        options->rules.wait_for = options->bots;
    }
    if (options->rules.wait_for + options->rules.natives > MOST_PLAYERS)
        return FAIL(error, "there is room for %d players, natives included", MOST_PLAYERS);
    return true;
}

static bool parse_options(int argc, char **argv, struct options *options, struct error *error)
{
    static const struct option known[] = {
        {"listen", required_argument, NULL, 'l'},
        {"control", required_argument, NULL, 'c'},
        {"seed", required_argument, NULL, 'd'},
        {"seconds", required_argument, NULL, 's'},
        {"frag-limit", required_argument, NULL, 'f'},
        {"overtime", no_argument, NULL, 'o'},
        {"weakness", required_argument, NULL, 'k'},
        {"speed", required_argument, NULL, 'x'},
        {"wait-for", required_argument, NULL, 'w'},
        {"natives", required_argument, NULL, 'n'},
        {"password", required_argument, NULL, 'p'},
        {"explosive-ammo", no_argument, NULL, 'e'},
        {"transcript", required_argument, NULL, 't'},
        {"bots", required_argument, NULL, 'b'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };

    for (int code, index = 0; (code = getopt_long(argc, argv, "h", known, &index)) >= 0;) {
        if (code == '?')
            return FAIL(error, "try --help");
        if (!store_option(code, options, error))
            return FAIL_WRAP(error, "--%s", known[index].name);
    }
    if (optind < argc)
        return FAIL(error, "unexpected argument '%s'", argv[optind]);
    if (options->transcript != NULL && options->ports.has_control)
        return FAIL(error, "--transcript opens no port, so it cannot go with --control");
    return check_player_counts(options, error);
}

static bool run(const struct options *options, struct error *error)
{
    struct match *const match = match_new(options->rules);
    const int64_t tick_us = llround(clock_seconds(TICK_US) / options->speed * SECOND);
    const bool is_done = options->transcript ? simulation_run(match, (size_t)options->bots,
                                                              options->transcript, tick_us, error)
                                             : server_run(match, &options->ports, tick_us, error);

    match_free(match);
    return is_done;
}

int main(int argc, char **argv)
{
    struct options options = {
        .rules = {.seed = 1, .seconds = 600, .wait_for = 1},
        .ports.bots = {LOOPBACK_HOST, 3000},
        .speed = 1,
    };
    struct error error;
    const bool is_parsed = parse_options(argc, argv, &options, &error);

    if (options.wants_help) {
        fputs(help, stdout);
    } else if (!is_parsed || !run(&options, &error)) {
        log_note("arena: %s", error.text);
        return EXIT_TROUBLE;
    }
    return EXIT_SUCCESS;
}
