#include "replay/source/simulated_connection.h"

#include "lib/bot/process/launch.h"
#include "lib/util/clock.h"
#include "replay/source/recorded_server.h"

static const struct server_step NO_STEP = {NEVER, .origin = STEP_SIMULATED};

/* The bot has this long to answer FIN. */
static const int64_t TIME_BEFORE_CLOSE_US = 40 * MILLISECOND;

static struct simulated_connection *connection_of(struct traffic_source *source)
{
    return (struct simulated_connection *)source;
}

static void hear(struct traffic_source *source, struct span bytes)
{
    struct simulated_connection *const connection = connection_of(source);

    if (connection->handover != NULL)
        handover_note(connection->handover, source->connection.id,
                      (struct record){.side = SIDE_CLIENT, .bytes = bytes});
    if (connection->recorded != NULL)
        connection->recorded->calls->hear(connection->recorded, bytes);
    else
        buffer_append(&connection->commands, bytes);
}

static struct server_step next_step(const struct traffic_source *source)
{
    const struct simulated_connection *const connection =
        (const struct simulated_connection *)source;

    if (connection->recorded == NULL)
        return connection->next;
    const struct server_step step = connection->recorded->calls->next_step(connection->recorded);

    return step.kind == RECORD_DATA || connection->handover == NULL ? step : NO_STEP;
}

static struct awaited_commands *awaited(struct traffic_source *source)
{
    struct traffic_source *const recorded = connection_of(source)->recorded;

    return recorded != NULL ? recorded->calls->awaited(recorded) : NULL;
}

static struct span begin_read(struct traffic_source *source)
{
    struct simulated_connection *const connection = connection_of(source);

    if (connection->recorded == NULL)
        return game_connection_take_output(connection->in_game);
    const struct record read = {next_step(source).time_us,
                                .bytes =
                                    connection->recorded->calls->begin_read(connection->recorded)};

    if (connection->handover != NULL)
        handover_note(connection->handover, source->connection.id, read);
    return read.bytes;
}

static void plan_close(struct simulated_connection *connection)
{
    connection->next.time_us += TIME_BEFORE_CLOSE_US;
    connection->next.kind = RECORD_CLOSE;
}

static void end_read(struct traffic_source *source)
{
    struct simulated_connection *const connection = connection_of(source);

    if (connection->recorded != NULL)
        connection->recorded->calls->end_read(connection->recorded);
    else if (!game_connection_is_closed(connection->in_game))
        connection->next = NO_STEP;
    /* A slow reader may have missed the last tick. */
    else if (!game_connection_has_output(connection->in_game))
        plan_close(connection);
}

static bool leave(struct traffic_source *source)
{
    struct simulated_connection *const connection = connection_of(source);

    connection->has_left = true;
    if (connection->recorded != NULL)
        return connection->may_leave || connection->recorded->calls->leave(connection->recorded);
    return connection->may_leave || !simulated_connection_is_playing(connection);
}

static void release_recorded(struct simulated_connection *connection)
{
    if (connection->recorded != NULL)
        connection->recorded->calls->release(connection->recorded);
    connection->recorded = NULL;
    connection->handover = NULL;
}

static void release(struct traffic_source *source)
{
    release_recorded(connection_of(source));
}

struct simulated_connection *simulated_connection_new(const struct connection *connection,
                                                      bool may_leave)
{
    static const struct traffic_calls calls = {hear,     next_step, awaited, begin_read,
                                               end_read, leave,     release};
    struct simulated_connection *const simulated = xmalloc(sizeof *simulated);

    *simulated = (struct simulated_connection){
        .source = {&calls, *connection}, .is_new = true, .may_leave = may_leave, .next = NO_STEP};
    return simulated;
}

struct simulated_connection *simulated_connection_continue(struct traffic_source *recorded,
                                                           struct handover *handover,
                                                           bool may_leave)
{
    struct simulated_connection *const simulated =
        simulated_connection_new(&recorded->connection, may_leave);

    simulated->is_new = false;
    simulated->recorded = recorded;
    simulated->handover = handover_keeps(handover, &recorded->connection) ? handover : NULL;
    return simulated;
}

void simulated_connection_take_over(struct simulated_connection *connection)
{
    if (connection->handover == NULL)
        return;
    connection->in_game = handover_keep(connection->handover, connection->source.connection.id);
    recorded_server_take_requests(connection->recorded, &connection->commands);
    release_recorded(connection);
}

static void open_in_game(struct simulated_connection *connection, struct game_server *server)
{
    const int64_t route = connection->source.connection.route;

    connection->is_new = false;
    if (route == ROUTE_BOT || route == ROUTE_CONTROL)
        connection->in_game =
            game_server_open(server, route == ROUTE_BOT ? CONNECTION_BOT : CONNECTION_CONTROL);
    else
        not_modelled_count(server, SPAN("an observer connection"));
}

void simulated_connection_tell_world(struct simulated_connection *connection,
                                     struct game_server *server)
{
    if (connection->is_new && !connection->has_left)
        open_in_game(connection, server);
    if (connection->in_game != NULL)
        game_server_receive(server, connection->in_game, buffer_span(&connection->commands));
    connection->commands.size = 0;
    if (connection->in_game != NULL && connection->has_left) {
        game_server_close(server, connection->in_game);
        connection->in_game = NULL;
    }
}

static void note_standing(struct simulated_connection *connection, const struct player *player)
{
    struct standing *const standing = &connection->standing;

    if (!connection->has_joined)
        span_copy(span_of(connection->source.connection.bot_name[0] != '\0'
                              ? connection->source.connection.bot_name
                              : player->name),
                  standing->name, sizeof standing->name);
    connection->has_joined = true;
    standing->team = player->team;
    standing->score = player->score;
    standing->deaths = player->deaths;
}

void simulated_connection_plan_step(struct simulated_connection *connection, int64_t time_us,
                                    uint32_t tie)
{
    const struct game_connection *const in_game = connection->in_game;
    const bool has_output = in_game != NULL && game_connection_has_output(in_game);

    if (in_game != NULL && in_game->player != NULL)
        note_standing(connection, in_game->player);
    if (connection->next.time_us != NEVER ||
        (in_game != NULL && !has_output && !game_connection_is_closed(in_game)))
        return;
    connection->next =
        (struct server_step){time_us, tie, has_output ? RECORD_DATA : RECORD_CLOSE, STEP_SIMULATED};
}

bool simulated_connection_is_playing(const struct simulated_connection *connection)
{
    const struct game_connection *const in_game = connection->in_game;

    return in_game != NULL && in_game->player != NULL && !game_connection_is_closed(in_game);
}

void simulated_connection_free(struct simulated_connection *connection)
{
    buffer_free(&connection->commands);
    free(connection);
}
