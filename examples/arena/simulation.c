#include "examples/arena/simulation.h"

#include "lib/protocol/transcript.h"
#include "lib/util/clock.h"

enum { FLUSH_SIZE = 1 << 16 };

/* The most that each step takes; the least is half of it. */
enum { WAKE_UP_US = 800, ONE_READ_US = 60, THINKING_US = 1200 };

struct simulated_bot {
    char name[32];
    struct brain *brain;
    struct game_connection *connection;
    int64_t clock_origin_us; /* the brain takes its seed from its clock */
    struct buffer commands;
};

struct simulation {
    struct game_server *game;
    struct simulated_bot bots[MOST_PLAYERS];
    size_t bot_count;
    struct rng rng;
    int64_t time_us;
    struct buffer rows;
};

static void advance_time(struct simulation *simulation, uint64_t most_us)
{
    simulation->time_us += (int64_t)(most_us - rng_below(&simulation->rng, most_us / 2));
}

static void record_read(struct simulation *simulation, size_t bot, enum side side,
                        struct span lines)
{
    if (lines.size == 0)
        return;
    advance_time(simulation, ONE_READ_US);
    for (struct span line; span_cut(&lines, '\n', &line);)
        transcript_append_row(&simulation->rows, simulation->time_us, (int64_t)bot + 1, side,
                              span_head(line, line.size - strlen("\r")));
}

/* The server writes to every bot, and then each answers. */
static void exchange(struct simulation *simulation)
{
    advance_time(simulation, WAKE_UP_US);
    for (size_t i = 0; i < simulation->bot_count; i++) {
        struct simulated_bot *const bot = &simulation->bots[i];
        const struct span lines = game_connection_take_output(bot->connection);

        record_read(simulation, i, SIDE_SERVER, lines);
        brain_receive(bot->brain, lines, bot->clock_origin_us + simulation->time_us,
                      &bot->commands);
    }
    advance_time(simulation, THINKING_US);
    for (size_t i = 0; i < simulation->bot_count; i++) {
        struct simulated_bot *const bot = &simulation->bots[i];

        record_read(simulation, i, SIDE_CLIENT, buffer_span(&bot->commands));
        game_server_receive(simulation->game, bot->connection, buffer_span(&bot->commands));
        bot->commands.size = 0;
    }
}

static void add_bot(struct simulation *simulation, enum weakness weakness)
{
    struct game_server *const game = simulation->game;
    struct simulated_bot *const bot = &simulation->bots[simulation->bot_count];

    snprintf(bot->name, sizeof bot->name, "Sample%zu", simulation->bot_count + 1);
    bot->brain = brain_new((struct brain_settings){
        bot->name, game->settings.password, .retreat_below = BRAIN_USUAL_RETREAT,
        .weakness = weakness,
        .is_blue = game->settings.rules.type != GAME_DEATHMATCH && simulation->bot_count % 2 == 1});
    bot->connection = game_server_open(game, CONNECTION_BOT);
    bot->clock_origin_us = (int64_t)rng_below(&simulation->rng, UINT32_MAX);
    simulation->bot_count++;
}

static void play(struct game_server *game, const struct simulation_options *options, FILE *stream)
{
    struct simulation simulation = {game, .rng = {~game->settings.seed}};
    const int64_t tick_us = llround((double)game_server_tick_us(game) / options->speed);

    for (size_t i = 0; i < options->bots; i++)
        add_bot(&simulation, i == 0 ? options->weakness : WEAKNESS_NONE);
    for (int64_t due_us = 0; !game_server_is_over(game) && !ferror(stream); due_us += tick_us) {
        simulation.time_us = clock_later(simulation.time_us, due_us);
        game_server_tick(game);
        exchange(&simulation);
        if (simulation.rows.size >= FLUSH_SIZE)
            buffer_flush(&simulation.rows, stream);
    }
    buffer_flush(&simulation.rows, stream);
    buffer_free(&simulation.rows);
    for (size_t i = 0; i < options->bots; i++) {
        brain_free(simulation.bots[i].brain);
        buffer_free(&simulation.bots[i].commands);
    }
}

bool simulation_play(struct game_server *game, const struct simulation_options *options,
                     struct error *error)
{
    FILE *const stream = strcmp(options->path, "-") == 0 ? stdout : fopen(options->path, "w");

    if (stream == NULL)
        return FAIL_ERRNO(error, "cannot create %s", options->path);
    play(game, options, stream);

    const bool has_failed = ferror(stream);
    if (fclose(stream) != 0 || has_failed)
        return FAIL_ERRNO(error, "cannot write %s", options->path);
    return true;
}
