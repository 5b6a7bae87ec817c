#include "tests/world/game.h"

/* Like everything that a test's helpers make, these live until it ends. */
static ARRAY(void *) kept;

const char *storeys_handshake(const char *rules)
{
    return format("HELLO_BOT\nSHS\nNFO {Level Storeys} %s\n%sEHS\n", rules,
                  read_file(source_path("tests/world/storeys.txt")).data);
}

struct scenario *scenario_of(const char *lines)
{
    struct scenario *const scenario = scenario_new();

    ARRAY_PUSH(&kept, scenario);
    for (struct span rest = span_of(lines), line; span_cut(&rest, '\n', &line);)
        scenario_note(scenario, 1, SIDE_SERVER, line);
    return scenario;
}

struct scenario *storeys_scenario(const char *rules)
{
    struct scenario *const scenario = scenario_of(storeys_handshake(rules));
    struct error error;

    assert_ok(scenario_finish(scenario, NULL, &error), error);
    return scenario;
}

struct game_server *start_game_on(struct scenario *scenario)
{
    struct game_server *const game = game_server_new(scenario, game_settings_of(scenario));

    ARRAY_PUSH(&kept, game);
    return game;
}

struct game_server *start_game(const char *rules)
{
    return start_game_on(storeys_scenario(rules));
}

struct game_connection *join_at(struct game_server *game, const char *place, const char *more)
{
    struct game_connection *const bot = game_server_open(game, CONNECTION_BOT);

    tell(game, bot, format("INIT {Location %s} %s", place, more));
    run_for(game, 0.5);
    take(bot);
    return bot;
}

const char *take(struct game_connection *connection)
{
    const struct span output = game_connection_take_output(connection);

    return format("%.*s", SPAN_ARGS(output));
}

const char *tell(struct game_server *game, struct game_connection *connection, const char *commands)
{
    game_server_receive(game, connection, span_of(format("%s\r\n", commands)));
    return take(connection);
}

void run_for(struct game_server *game, double seconds)
{
    for (long tick = 0; tick < lround(seconds * TICKS_PER_SECOND); tick++)
        game_server_tick(game);
}

const char *last_line(const char *output, const char *type)
{
    struct span found = {0};

    for (struct span rest = span_of(output), line; span_cut(&rest, '\n', &line);)
        if (span_equal(message_word(line), span_of(type)))
            found = span_head(line, line.size - 1);
    ck_assert_msg(found.data != NULL, "no %s came", type);
    return format("%.*s", SPAN_ARGS(found));
}

const char *attribute(const char *line, const char *name)
{
    struct span value;

    ck_assert_msg(message_find(span_of(line), span_of(name), &value), "no %s in %s", name, line);
    return format("%.*s", SPAN_ARGS(value));
}
