#include "lib/world/server/server.h"

#include "lib/util/clock.h"
#include "lib/world/rules/movement.h"
#include "lib/world/rules/score.h"
#include "lib/world/rules/world.h"
#include "lib/world/server/batches.h"
#include "lib/world/server/dispatch.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/news.h"

/* Bounds the memory of a client that never sends a CR. */
enum { LONGEST_COMMAND = 1 << 16 };

enum { MOST_CONTROL_CONNECTIONS = 8 };

struct game_settings game_settings_of(const struct scenario *scenario)
{
    return (struct game_settings){scenario->rules, .seed = 1, .time_rate = GAME_TIME_RATE};
}

static const char *actor_id(struct scenario *scenario, const char *name)
{
    char *const text = xasprintf("%s.%s", scenario->level->map, name);
    const char *const id = names_id(&scenario->names, span_of(text));

    free(text);
    return id;
}

struct game_server *game_server_new(struct scenario *scenario, struct game_settings settings)
{
    struct game_server *const server = xmalloc(sizeof *server);

    *server = (struct game_server){
        scenario, settings, world_new(scenario->map, settings.rules, settings.seed),
        .flag_ids = {actor_id(scenario, "xRedFlag"), actor_id(scenario, "xBlueFlag")},
        .game_speed = 1};
    for (size_t i = 0; i < WEAPON_COUNT; i++)
        if (weapons[i].class_name != NULL)
            server->weapon_ids[i] = actor_id(scenario, class_short_name(weapons[i].class_name));
    return server;
}

void game_server_free(struct game_server *server)
{
    if (server == NULL)
        return;
    while (server->connections.count > 0)
        game_server_close(server, ARRAY_LAST(&server->connections));
    free((void *)server->connections.items);
    free(server->not_modelled.items);
    free(server->items_seen.items);
    world_free(server->world);
    free(server);
}

static bool is_among(int64_t connection, const int64_t *connections, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (connections[i] == connection)
            return true;
    return false;
}

void game_server_add_opponents(struct game_server *server, int count, const int64_t *own,
                               size_t own_count)
{
    const struct listed_player *const listed = server->scenario->players.items;
    int excess = 0; /* of the first team over the second */

    for (size_t i = 0; i < server->scenario->players.count; i++)
        if (count < 0 || is_among(listed[i].connection, own, own_count))
            excess += (listed[i].team == 0) - (listed[i].team == 1);
    for (size_t i = 0; i < (count < 0 ? server->scenario->players.count : (size_t)count); i++) {
        if (count < 0 && (listed[i].is_spectator || is_among(listed[i].connection, own, own_count)))
            continue;
        int team = count < 0 ? listed[i].team : NO_TEAM;
        if (team == NO_TEAM) {
            /* With even teams the next goes to the second, since a bot that names none is in the
             * first. */
            team = excess >= 0;
            excess += team == 0 ? 1 : -1;
        }
        settings_add_player(server, PLAYER_BUILT_IN,
                            span_of(count < 0 && listed[i].name ? listed[i].name : ""), team);
    }
    news_tell_events(server);
}

void game_server_set_opponents(struct game_server *server, int count)
{
    FOR_EACH_PLAYER (player, server->world)
        if (player->kind == PLAYER_BUILT_IN && count-- <= 0)
            world_leave(server->world, player);
    news_tell_events(server);
    for (; count > 0; count--)
        settings_add_player(server, PLAYER_BUILT_IN, SPAN(""), NO_TEAM);
    news_tell_events(server);
}

double game_server_seconds_left(const struct game_server *server)
{
    return server->world->ends_at - server->world->time;
}

void game_server_play_on(struct game_server *server, double seconds, bool keeps_goal)
{
    struct world *const world = server->world;
    bool has_control = false;

    world->ends_at = world->time + seconds;
    if (!keeps_goal || score_best(world) >= world->rules.goal)
        world->rules.goal = 0;
    FOR_EACH_CONNECTION (connection, server)
        has_control |= connection->kind == CONNECTION_CONTROL;
    if (!has_control)
        news_set_pause(server, false, false);
}

static bool is_full(const struct game_server *server, enum connection_kind kind)
{
    size_t taken = 0;

    FOR_EACH_CONNECTION (connection, server)
        taken += connection->kind == kind && connection->stage != STAGE_CLOSED &&
                 connection->player == NULL;
    if (kind == CONNECTION_CONTROL)
        return taken >= MOST_CONTROL_CONNECTIONS;
    FOR_EACH_PLAYER (player, server->world)
        taken++;
    return taken >= MOST_PLAYERS;
}

struct game_connection *game_server_open(struct game_server *server, enum connection_kind kind)
{
    struct game_connection *const connection = xmalloc(sizeof *connection);

    *connection = (struct game_connection){
        kind, server->settings.password ? STAGE_LOCKED : STAGE_GREETED,
        .settings = {.batch_seconds = 0.25, .turn_rates = {3072, USUAL_TURN_RATE, 2048}}};
    memcpy((void *)connection->weapon_ids, (const void *)server->weapon_ids,
           sizeof connection->weapon_ids);
    if (server->is_over || is_full(server, kind)) {
        connection->stage = STAGE_CLOSED;
        if (kind == CONNECTION_BOT && !server->is_over)
            line_whole(&connection->output, "HELLO_BOT {ServerFull True}");
    } else {
        line_whole(&connection->output,
                   kind == CONNECTION_BOT ? "HELLO_BOT" : "HELLO_CONTROL_SERVER");
    }
    ARRAY_PUSH(&server->connections, connection);
    return connection;
}

void game_server_close(struct game_server *server, struct game_connection *connection)
{
    for (size_t i = server->connections.count; i-- > 0;)
        if (server->connections.items[i] == connection)
            ARRAY_REMOVE(&server->connections, i, 1);
    if (connection->player != NULL)
        world_leave(server->world, connection->player);
    news_tell_events(server);
    buffer_free(&connection->partial_command);
    buffer_free(&connection->output);
    buffer_free(&connection->taken_output);
    free(connection->rays.items);
    free(connection);
}

void game_server_hear(struct game_server *server, struct game_connection *connection,
                      struct span line)
{
    dispatch_command(server, connection, line);
}

void game_server_receive(struct game_server *server, struct game_connection *connection,
                         struct span bytes)
{
    struct buffer *const partial = &connection->partial_command;

    while (bytes.size > 0) {
        struct span piece;
        const bool is_whole = span_cut(&bytes, '\r', &piece);

        buffer_append(partial, span_head(piece, LONGEST_COMMAND - partial->size));
        if (!is_whole)
            return;
        const struct span line = buffer_span(partial);
        dispatch_command(server, connection, span_skip(line, span_starts_with(line, SPAN("\n"))));
        partial->size = 0;
    }
}

bool game_server_is_waiting(const struct game_server *server)
{
    size_t bots = 0;

    FOR_EACH_CONNECTION (connection, server)
        bots += connection->player != NULL;
    return server->seconds_run == 0 && bots < server->settings.wait_for;
}

/* The real server goes on sending control batches for half a minute. Here one more has the result.
 */
static void close_everyone(struct game_server *server)
{
    FOR_EACH_CONNECTION (connection, server) {
        if (connection->kind == CONNECTION_CONTROL && connection->wants_batches)
            connection->report_at = 0;
        batches_send_due(server, connection);
        news_finish(connection);
    }
    server->is_over = true;
}

void game_server_tick(struct game_server *server)
{
    if (!game_server_is_waiting(server) && !server->is_over) {
        server->seconds_run += TICK_SECONDS;
        if (!server->is_paused && server->are_bots_paused)
            server->seconds_frozen += TICK_SECONDS;
        else if (!server->is_paused)
            world_tick(server->world);
    }
    news_tell_events(server);
    if (server->world->has_ended)
        close_everyone(server);
    FOR_EACH_CONNECTION (connection, server)
        batches_send_due(server, connection);
}

int64_t game_server_tick_us(const struct game_server *server)
{
    return llrint(TICK_SECONDS * SECOND / server->settings.time_rate / server->game_speed);
}

void game_server_end(struct game_server *server)
{
    score_end_match(server->world);
    news_tell_events(server);
    close_everyone(server);
}

bool game_server_is_over(const struct game_server *server)
{
    return server->is_over;
}

bool game_connection_has_output(const struct game_connection *connection)
{
    return connection->output.size > 0;
}

struct span game_connection_take_output(struct game_connection *connection)
{
    const struct buffer lines = connection->output;

    connection->output = connection->taken_output;
    connection->output.size = 0;
    connection->taken_output = lines;
    return buffer_span(&connection->taken_output);
}

bool game_connection_is_closed(const struct game_connection *connection)
{
    return connection->stage == STAGE_CLOSED;
}
