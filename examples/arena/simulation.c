#include "examples/arena/simulation.h"

#include "lib/protocol/transcript.h"

enum { FLUSH_SIZE = 1 << 16 };

/* The most that each takes; the least is half of it. */
enum { WAKE_UP_US = 800, ONE_READ_US = 60, THINKING_US = 1200 };

struct simulation {
    struct match *match;
    struct embedded_bot bots[MOST_PLAYERS];
    size_t bot_count;
    struct rng jitter;
    int64_t time_us;
    struct buffer rows;
};

static void advance_time(struct simulation *simulation, uint64_t most_us)
{
    simulation->time_us += (int64_t)(most_us - rng_below(&simulation->jitter, most_us / 2));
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
        record_read(simulation, i, SIDE_SERVER,
                    buffer_span(&simulation->bots[i].player->client.outbox));
        embedded_bot_receive(&simulation->bots[i], simulation->time_us);
    }
    advance_time(simulation, THINKING_US);
    for (size_t i = 0; i < simulation->bot_count; i++) {
        record_read(simulation, i, SIDE_CLIENT, buffer_span(&simulation->bots[i].commands));
        embedded_bot_send(&simulation->bots[i], &simulation->match->world);
    }
}

static void play(struct match *match, size_t bots, int64_t tick_us, FILE *stream)
{
    struct simulation simulation = {match, .bot_count = bots};

    simulation.jitter.state = rng_next(&match->world.rng);
    for (size_t i = 0; i < bots; i++)
        embedded_bot_start(&simulation.bots[i], &match->world, i + 1, false);
    for (int64_t due_us = 0; !match_is_over(match) && !ferror(stream); due_us += tick_us) {
        simulation.time_us = clock_later(simulation.time_us, due_us);
        match_tick(match);
        exchange(&simulation);
        if (simulation.rows.size >= FLUSH_SIZE)
            buffer_flush(&simulation.rows, stream);
    }
    match_finish(match);
    exchange(&simulation);
    buffer_flush(&simulation.rows, stream);
    buffer_free(&simulation.rows);
    for (size_t i = 0; i < bots; i++)
        embedded_bot_free(&simulation.bots[i]);
}

bool simulation_run(struct match *match, size_t bots, const char *path, int64_t tick_us,
                    struct error *error)
{
    FILE *const stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "w");

    if (stream == NULL)
        return FAIL_ERRNO(error, "cannot create %s", path);
    play(match, bots, tick_us, stream);
    const bool has_failed = ferror(stream);
    if (fclose(stream) != 0 || has_failed)
        return FAIL_ERRNO(error, "cannot write %s", path);
    return true;
}
