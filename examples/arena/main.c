/* The arena's command line. */
#include <getopt.h>
#include <inttypes.h>

#include "examples/arena/level.h"
#include "examples/arena/simulation.h"
#include "examples/arena/sockets.h"
#include "lib/tape/read/lines.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"

enum { EXIT_TROUBLE = 2, USUAL_SECONDS = 600, MOST_SECONDS = 10000000, LONGEST_PASSWORD = 255 };

static const char help[] =
    "usage: arena [OPTION]...\n\n"
    "A stand-in for a UT2004 server: one simulated match that speaks GameBots2004.\n\n"
    "Options:\n"
    "  --listen [HOST:]PORT   where bots connect; 0 picks a free port (default: 3000)\n"
    "  --control [HOST:]PORT  also open a control port, which sees every player\n"
    "  --tape FILE            play on this tape's map and by its rules, not on DM-Arena\n"
    "  --navmesh FILE         a Pogamut navmesh of that map, for a truer floor\n"
    "  --seed N               seeds the random numbers (default: 1)\n"
    "  --seconds N            the match's length in game time (default: 600, or the tape's)\n"
    "  --frag-limit N         end the match when a player or a team has this score\n"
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
    "  arena --tape match.db --natives 3\n"
    "  arena --transcript match.tsv --bots 8 --seed 7\n";

/* A number that is negative was not given. */
struct options {
    const char *tape;
    const char *navmesh;
    bool has_explosive_ammo;
    int64_t seconds;
    int64_t frag_limit;
    bool has_overtime;
    int64_t seed;
    int64_t wait_for;
    int64_t natives;
    const char *password;
    struct ports ports;
    double speed;
    const char *transcript;
    int64_t bots;
    enum weakness weakness;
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
    switch (code) {
    case 'l':
        return endpoint_parse(span_of(optarg), &options->ports.bots, error);
    case 'c':
        options->ports.has_control = true;
        return endpoint_parse(span_of(optarg), &options->ports.control, error);
    case 'd':
        return parse_between(0, INT64_MAX, &options->seed, error);
    case 's':
        return parse_between(1, MOST_SECONDS, &options->seconds, error);
    case 'f':
        return parse_between(0, INT32_MAX, &options->frag_limit, error);
    case 'o':
        options->has_overtime = true;
        return true;
    case 'k':
        return weakness_parse(optarg, &options->weakness) ||
               FAIL(error, "'%s' is none of " WEAKNESS_NAMES, optarg);
    case 'w':
        return parse_between(0, MOST_PLAYERS, &options->wait_for, error);
    case 'n':
        return parse_between(0, MOST_PLAYERS, &options->natives, error);
    case 'b':
        return parse_between(0, MOST_PLAYERS, &options->bots, error);
    case 'x':
        return (parse_number(span_of(optarg), &options->speed) && options->speed >= 0.01) ||
               FAIL(error, "'%s' is no number from 0.01 up", optarg);
    case 'p':
        options->password = optarg;
        return (strpbrk(optarg, "}\r\n") == NULL && strlen(optarg) <= LONGEST_PASSWORD) ||
               FAIL(error, "it must fit in %d bytes, with no '}' or line end", LONGEST_PASSWORD);
    case 't':
        options->transcript = optarg;
        return true;
    case 'T':
        options->tape = optarg;
        return true;
    case 'm':
        options->navmesh = optarg;
        return true;
    case 'e':
        options->has_explosive_ammo = true;
        return true;
    default:
        options->wants_help = true;
        return true;
    }
}

static bool check_player_counts(struct options *options, struct error *error)
{
    if (options->transcript == NULL && options->bots >= 0)
        return FAIL(error, "--bots needs --transcript; over TCP, --natives adds opponents");
    if (options->transcript != NULL) {
        options->bots = options->bots >= 0 ? options->bots : 4;
        options->wait_for = options->bots;
    }
    if (options->wait_for + options->natives > MOST_PLAYERS)
        return FAIL(error, "there is room for %d players, natives included", MOST_PLAYERS);
    return true;
}

static bool parse_options(int argc, char **argv, struct options *options, struct error *error)
{
    static const struct option known[] = {
        {"listen", required_argument, NULL, 'l'},
        {"control", required_argument, NULL, 'c'},
        {"tape", required_argument, NULL, 'T'},
        {"navmesh", required_argument, NULL, 'm'},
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
    if (options->tape == NULL && options->navmesh != NULL)
        return FAIL(error, "--navmesh needs --tape");
    if (options->tape != NULL && options->has_explosive_ammo)
        return FAIL(error, "with --tape, the tape says whether ammo explodes");
    return check_player_counts(options, error);
}

static bool read_tape(const char *path, struct scenario *scenario, struct error *error)
{
    struct tape *const tape = tape_open(path, error);

    if (tape == NULL)
        return false;
    struct line_reader *const reader = line_reader_open(tape, &(struct selection){0});
    for (struct line line; line_reader_next(reader, &line);)
        scenario_note(scenario, line.connection, line.side, line.text);
    line_reader_close(reader);
    tape_close(tape);
    return true;
}

static bool load_scenario(const struct options *options, struct scenario *scenario,
                          struct error *error)
{
    struct navmesh mesh = {0};
    bool is_loaded = true;

    if (options->tape == NULL)
        arena_level_describe(scenario, &mesh, options->has_explosive_ammo);
    else
        is_loaded = read_tape(options->tape, scenario, error) &&
                    (options->navmesh == NULL || navmesh_load(options->navmesh, &mesh, error));
    is_loaded =
        is_loaded && scenario_finish(scenario, mesh.triangles.count > 0 ? &mesh : NULL, error);
    navmesh_free(&mesh);
    for (size_t i = 0; is_loaded && i < scenario->not_modelled.count; i++)
        log_note("arena: %s is not modelled", scenario->not_modelled.items[i]);
    return is_loaded;
}

/* The arena's game time runs as fast as the wall's, where the game's is a tenth faster. */
static struct game_settings choose_settings(const struct options *options,
                                            const struct scenario *scenario)
{
    struct game_settings settings = {scenario->rules, (uint64_t)options->seed, 1,
                                     (size_t)options->wait_for, options->password};
    struct game_rules *const rules = &settings.rules;

    rules->seconds /= GAME_TIME_RATE;
    if (options->seconds >= 0 || rules->seconds == 0) {
        rules->seconds = options->seconds >= 0 ? (double)options->seconds : USUAL_SECONDS;
        rules->has_overtime = options->has_overtime;
    }
    if (options->frag_limit >= 0)
        rules->goal = (int)options->frag_limit;
    return settings;
}

static bool play(const struct options *options, struct scenario *scenario, struct error *error)
{
    struct game_server *const game = game_server_new(scenario, choose_settings(options, scenario));
    const struct simulation_options simulation = {options->transcript, (size_t)options->bots,
                                                  options->weakness, options->speed};
    struct buffer not_modelled = {0};

    game_server_add_opponents(game, (int)options->natives, NULL, 0);
    const bool is_done = options->transcript
                             ? simulation_play(game, &simulation, error)
                             : sockets_play(game, &options->ports, options->speed, error);
    not_modelled_list(game, &not_modelled);
    if (not_modelled.size > 0)
        log_note("arena: commands that are not modelled: %s", buffer_text(&not_modelled));
    buffer_free(&not_modelled);
    game_server_free(game);
    return is_done;
}

static bool run(const struct options *options, struct error *error)
{
    struct scenario *const scenario = scenario_new();
    const bool is_done = load_scenario(options, scenario, error) && play(options, scenario, error);

    scenario_free(scenario);
    return is_done;
}

int main(int argc, char **argv)
{
    struct options options = {
        .seconds = -1,
        .frag_limit = -1,
        .bots = -1,
        .seed = 1,
        .wait_for = 1,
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
