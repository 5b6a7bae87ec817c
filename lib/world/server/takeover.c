#include "lib/world/server/takeover.h"

#include "lib/world/rules/world.h"
#include "lib/world/server/batches.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/server.h"
#include "lib/world/server/tape_state.h"

/* Above the number in any id of the tape's, so that no id is used twice. */
enum { FIRST_SERIAL = 1000000 };

struct followed {
    int64_t number;
    struct game_connection *connection; /* NULL for an observer */
    struct buffer init;                 /* the command, until the server names its player */
    double batch_time;
    int updates; /* since that batch */
    bool is_kept;
};

struct takeover {
    struct game_server *server;
    struct tape_state state;
    ARRAY(struct followed) connections;
    struct lookup by_number;
};

struct takeover *takeover_new(struct game_server *server)
{
    struct takeover *const takeover = xmalloc(sizeof *takeover);

    *takeover = (struct takeover){server, .state.server = server};
    return takeover;
}

/* A connection whose greeting is not on the tape is taken for a bot's. */
static struct followed *follow(struct takeover *takeover, int64_t number, enum message_type first)
{
    const size_t index =
        lookup_add(&takeover->by_number, (uint64_t)number, takeover->connections.count);

    if (index == takeover->connections.count) {
        struct game_connection *const connection =
            first == GB_HELLO_OBSERVER
                ? NULL
                : game_server_open(takeover->server, first == GB_HELLO_CONTROL_SERVER
                                                         ? CONNECTION_CONTROL
                                                         : CONNECTION_BOT);

        /* Connections that the tape has closed are still here, so the server may seem full. */
        if (connection != NULL)
            connection->stage = STAGE_GREETED;
        ARRAY_PUSH(&takeover->connections,
                   (struct followed){number, connection, .batch_time = NAN});
    }
    return &takeover->connections.items[index];
}

static void note_command(struct takeover *takeover, struct followed *followed,
                         enum message_type type, struct span line)
{
    struct game_connection *const connection = followed->connection;

    switch (type) {
    case GB_INIT:
        followed->init.size = 0;
        buffer_append(&followed->init, line);
        break;
    case GB_READY:
        if (connection->kind == CONNECTION_CONTROL)
            game_server_hear(takeover->server, connection, SPAN("STARTPLRS"));
        break;
    case GB_QUIT:
    case GB_DISCONNECT:
    case GB_CONF:
    case GB_ADDRAY:
    case GB_REMOVERAY:
    case GB_STARTPLRS:
    case GB_ENDPLRS:
    case GB_SETGAMESPEED:
    case GB_MOVE:
    case GB_CMOVE:
    case GB_STOP:
    case GB_TURNTO:
    case GB_ROTATE:
    case GB_SETWALK:
    case GB_SETCROUCH:
    case GB_SHOOT:
    case GB_STOPSHOOT:
    case GB_CHANGEWEAPON:
        game_server_hear(takeover->server, connection, line);
        break;
    default:
        break;
    }
}

static void note_own_player(struct takeover *takeover, struct followed *followed, struct span line)
{
    struct game_connection *const bot = followed->connection;

    if (bot->player != NULL || bot->stage == STAGE_CLOSED)
        return;
    struct player *const player =
        tape_state_player(&takeover->state, message_value(line, SPAN("BotId")));
    if (player == NULL || player->kind == PLAYER_BOT)
        return;
    player->kind = PLAYER_BOT;
    if (command_has(buffer_span(&followed->init), "Team") && player->team != NO_TEAM)
        player->team = command_number(buffer_span(&followed->init), "Team") == 1;
    bot->player = player;
    bot->stage = STAGE_RUNNING;
    settings_read_init(bot, buffer_span(&followed->init));
}

/* Keeps the clock, and where a bot is in its round of batches and updates. */
static void note_rhythm(struct takeover *takeover, struct followed *followed,
                        enum message_type type, struct span line)
{
    struct game_connection *const connection = followed->connection;

    if (type == GB_BEG || type == GB_ALIVE) {
        followed->batch_time = value_number(message_value(line, SPAN("Time")));
        followed->updates = 0;
        tape_state_set_time(&takeover->state, followed->batch_time);
    }
    if (connection == NULL)
        return;
    if (type == GB_BEG) {
        connection->updates_to_batch = batches_updates_per_batch(&connection->settings);
        connection->batches_without_scores++;
    } else if (type == GB_UPD) {
        connection->updates_to_batch--;
        tape_state_set_time(&takeover->state,
                            followed->batch_time + followed->updates++ * TICK_SECONDS);
    } else if (type == GB_PLS) {
        connection->batches_without_scores = 1;
    } else if (type == GB_SPW) {
        connection->updates_to_batch = 0;
        followed->batch_time = NAN;
    }
}

void takeover_note(struct takeover *takeover, int64_t connection, enum side side, struct span line)
{
    const enum message_type type = message_type(line);
    struct followed *const followed = follow(takeover, connection, type);
    struct game_connection *const own = followed->connection;
    const bool is_bot = own != NULL && own->kind == CONNECTION_BOT;

    if (side == SIDE_CLIENT) {
        if (own != NULL)
            note_command(takeover, followed, type, line);
    } else {
        if (is_bot && (type == GB_CONFCH || type == GB_INITED || type == GB_SLF))
            note_own_player(takeover, followed, line);
        if (is_bot && type == GB_CONFCH && own->player != NULL)
            settings_read_conf(own, line);
        note_rhythm(takeover, followed, type, line);
        tape_state_note(&takeover->state, own, type, line);
    }
    takeover->server->world->events.count = 0;
    if (own != NULL)
        own->output.size = 0;
}

struct game_connection *takeover_keep(struct takeover *takeover, int64_t connection)
{
    const size_t index = lookup_find(&takeover->by_number, (uint64_t)connection);
    struct followed *const followed =
        index != NO_INDEX ? &takeover->connections.items[index] : NULL;

    if (followed == NULL || followed->connection == NULL ||
        followed->connection->stage == STAGE_CLOSED)
        return NULL;
    followed->is_kept = true;
    return followed->connection;
}

void takeover_finish(struct takeover *takeover)
{
    struct game_server *const server = takeover->server;
    struct world *const world = server->world;

    for (size_t i = 0; i < takeover->connections.count; i++) {
        struct followed *const followed = &takeover->connections.items[i];
        struct game_connection *const connection = followed->connection;

        buffer_free(&followed->init);
        if (connection == NULL || followed->is_kept)
            continue;
        if (connection->player != NULL)
            world_make_built_in(connection->player);
        connection->player = NULL;
        game_server_close(server, connection);
    }
    tape_state_finish(&takeover->state);
    world->events.count = 0;
    world->last_serial = FIRST_SERIAL;
    server->settings.wait_for = 0;
    FOR_EACH_CONNECTION (connection, server)
        connection->output.size = 0;
    free(takeover->connections.items);
    lookup_free(&takeover->by_number);
    free(takeover);
}
