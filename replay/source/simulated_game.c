#include "replay/source/simulated_game.h"

#include "lib/util/clock.h"

static const int64_t TIME_TO_RECONNECT_US = 10 * SECOND;

struct simulated_game *simulated_game_new(struct simulated_game_options options)
{
    struct simulated_game *const game = xmalloc(sizeof *game);

    *game = (struct simulated_game){
        .options = options,
        .seats = xcalloc(options.seat_count, sizeof *game->seats),
        .tick_us = options.handover != NULL
                       ? NEVER
                       : options.start_us + game_server_tick_us(options.server),
    };
    for (size_t i = 0; i < options.seat_count; i++)
        game->seats[i].game = game;
    return game;
}

void simulated_game_free(struct simulated_game *game)
{
    if (game->options.handover != NULL)
        handover_finish(game->options.handover);
    for (struct seat *seat = game->seats; seat < game->seats + game->options.seat_count; seat++) {
        for (size_t i = 0; i < seat->connections.count; i++)
            simulated_connection_free(seat->connections.items[i]);
        free((void *)seat->connections.items);
    }
    free(game->seats);
    free(game);
}

struct traffic_source *seat_add_connection(struct seat *seat, const struct connection *connection)
{
    size_t place = seat->connections.count;

    if (seat_is_match_over(seat))
        return NULL;
    /* Chance decides which of two ports is accepted from first, so that must not show. */
    while (place > 0 &&
           seat->connections.items[place - 1]->source.connection.route > connection->route)
        place--;
    ARRAY_INSERT(&seat->connections, place,
                 simulated_connection_new(connection, seat->game->options.may_leave));
    return &seat->connections.items[place]->source;
}

struct traffic_source *seat_continue_connection(struct seat *seat, struct traffic_source *recorded)
{
    const struct simulated_game_options *const options = &seat->game->options;

    ARRAY_PUSH(&seat->connections,
               simulated_connection_continue(recorded, options->handover, options->may_leave));
    return &ARRAY_LAST(&seat->connections)->source;
}

bool seat_has_turn(const struct seat *seat)
{
    return seat == &seat->game->seats[seat->game->turn];
}

bool seat_has_joined(const struct seat *seat)
{
    for (size_t i = 0; i < seat->connections.count; i++)
        if (seat->connections.items[i]->has_joined)
            return true;
    return false;
}

bool seat_is_match_over(const struct seat *seat)
{
    return game_server_is_over(seat->game->options.server);
}

int64_t seat_turn_end_us(const struct seat *seat)
{
    return seat->game->tick_us;
}

static void take_over(struct simulated_game *game, int64_t time_us)
{
    struct simulated_game_options *const options = &game->options;

    for (size_t i = 0; i < game->seats[0].connections.count; i++)
        simulated_connection_take_over(game->seats[0].connections.items[i]);
    handover_finish(options->handover);
    options->handover = NULL;
    options->after_handover(options->context, options->server);
    game->last_played_us = time_us;
    game->tick_us = clock_later(time_us + game_server_tick_us(options->server), options->start_us);
}

static bool has_player(const struct seat *seat)
{
    for (size_t i = 0; i < seat->connections.count; i++)
        if (simulated_connection_is_playing(seat->connections.items[i]))
            return true;
    return false;
}

static void tick(struct simulated_game *game)
{
    const struct simulated_game_options *const options = &game->options;
    struct seat *const seats_end = game->seats + options->seat_count;
    struct game_server *const server = options->server;
    bool have_all_joined = true;

    for (struct seat *seat = game->seats; seat < seats_end; seat++) {
        for (size_t i = 0; i < seat->connections.count; i++)
            simulated_connection_tell_world(seat->connections.items[i], server);
        have_all_joined &= has_player(seat) || seat_has_joined(seat);
    }
    if (has_player(game->seats) || !seat_has_joined(game->seats))
        game->last_played_us = game->tick_us;
    server->settings.wait_for = have_all_joined ? 0 : SIZE_MAX;
    options->before_tick(options->context, server, game->tick_us);
    game->was_abandoned |= game->tick_us - game->last_played_us >= TIME_TO_RECONNECT_US;
    if (game->was_abandoned)
        game_server_end(server);
    else
        game_server_tick(server);
    for (struct seat *seat = game->seats; seat < seats_end; seat++)
        for (size_t i = 0; i < seat->connections.count; i++)
            simulated_connection_plan_step(seat->connections.items[i], game->tick_us, (uint32_t)i);
    game->tick_us =
        game_server_is_over(server) ? NEVER : game->tick_us + game_server_tick_us(server);
}

void seat_end_turn(struct seat *seat, int64_t time_us)
{
    struct simulated_game *const game = seat->game;

    if (game->options.handover != NULL) {
        take_over(game, time_us);
        if (!seat->is_given_up)
            return;
    }
    /* A seat that was given up is passed over, unless all are. */
    for (size_t left = game->options.seat_count; left > 0; left--) {
        game->turn = (game->turn + 1) % game->options.seat_count;
        if (game->turn == 0 && game->tick_us != NEVER)
            tick(game);
        if (!game->seats[game->turn].is_given_up)
            return;
    }
}

void seat_give_up(struct seat *seat, int64_t time_us)
{
    seat->is_given_up = true;
    if (!seat->game->was_abandoned && !seat_is_match_over(seat)) {
        seat->game->was_abandoned = true;
        seat->game->abandoned_seat = (size_t)(seat - seat->game->seats);
    }
    if (seat_has_turn(seat))
        seat_end_turn(seat, time_us);
}
