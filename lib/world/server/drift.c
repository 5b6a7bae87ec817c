#include "lib/world/server/drift.h"

#include "lib/world/rules/movement.h"
#include "lib/world/rules/world.h"
#include "lib/world/server/handlers.h"
#include "lib/world/server/server.h"
#include "lib/world/server/tape_state.h"

static const double STRETCH_SECONDS = 2;

/* Moving less than this is standing still. */
enum { STANDSTILL = 20 };

/* A tape can have any number of connections. Beyond this many, the oldest is taken to be over. */
enum { MOST_COPIES = 64 };

/* A recorded bot, and its copy, which has a world to itself. */
struct copy {
    int64_t number;
    struct game_server *server;
    struct game_connection *connection;
    double batch_time;  /* recorded */
    bool is_bot;        /* it has been sent INITED, which an observer never is */
    bool follows_batch; /* the next UPD is of the same moment */

    /* The stretch that is under way. */
    bool is_running;
    double start_time;
    int64_t start_tick;
    struct vector start;
    struct vector recorded;
    size_t link; /* on which it went astray, or NO_INDEX */
};

struct stretch {
    double distance;
    size_t link;
};

struct drift {
    struct scenario *scenario;
    ARRAY(struct copy) copies;
    ARRAY(struct stretch) stretches;
};

struct drift *drift_new(struct scenario *scenario)
{
    struct drift *const drift = xmalloc(sizeof *drift);

    *drift = (struct drift){.scenario = scenario};
    return drift;
}

static void add_copy(struct drift *drift, int64_t number)
{
    struct game_settings settings = game_settings_of(drift->scenario);

    if (drift->copies.count == MOST_COPIES) {
        game_server_free(drift->copies.items[0].server);
        ARRAY_REMOVE(&drift->copies, 0, 1);
    }
    settings.rules.goal = 0;
    settings.rules.seconds = 0;

    struct game_server *const server = game_server_new(drift->scenario, settings);
    struct game_connection *const connection = game_server_open(server, CONNECTION_BOT);
    game_server_hear(server, connection, SPAN("INIT {AutoPickupOff True}"));
    world_tick(server->world);
    ARRAY_PUSH(&drift->copies, (struct copy){number, server, connection, .batch_time = NAN});
}

static void run_until(struct copy *copy, int64_t tick)
{
    struct world *const world = copy->server->world;

    while (copy->is_running && world->tick < tick)
        world_tick(world);
    world->events.count = 0;
}

static void begin_stretch(struct copy *copy, struct span self)
{
    struct player *const player = copy->connection->player;

    copy->is_running = copy->is_bot && tape_state_read_pose(player, GB_SLF, self);
    if (!copy->is_running)
        return;
    copy->start = player->body.place;
    copy->start_time = copy->batch_time;
    copy->start_tick = copy->server->world->tick;
    copy->link = NO_INDEX;
    movement_place(copy->server->world, player, player->body.place);
}

static void note_self(struct drift *drift, struct copy *copy, struct span line)
{
    const struct player *const player = copy->connection->player;
    const struct vector recorded = place_from(message_value(line, SPAN("Location")));
    const double elapsed = copy->batch_time - copy->start_time;

    /* After a long gap between batches, nobody knows what happened. */
    if (copy->is_running && vector_is_known(recorded) && elapsed >= 0 &&
        elapsed <= 2 * STRETCH_SECONDS) {
        run_until(copy, copy->start_tick + llrint(elapsed * TICKS_PER_SECOND));

        const double distance = vector_distance(recorded, player->body.place);
        if (distance > DRIFT_ASTRAY && copy->link == NO_INDEX) {
            graph_add_budget(drift->scenario->map->graph, MAP_MOST_LINKS / 1000);
            copy->link =
                graph_link_under(drift->scenario->map->graph, copy->recorded,
                                 player->orders.leg_count > 0 ? player->orders.legs[0] : recorded);
        }
        copy->recorded = recorded;
        if (elapsed < STRETCH_SECONDS - 0.01)
            return;
        if (distance > STANDSTILL || vector_distance(recorded, copy->start) > STANDSTILL)
            ARRAY_PUSH(&drift->stretches, (struct stretch){distance, copy->link});
    }
    copy->recorded = recorded;
    begin_stretch(copy, line);
}

static void note_message(struct drift *drift, struct copy *copy, enum message_type type,
                         struct span line)
{
    struct world *const world = copy->server->world;
    struct player *const player = copy->connection->player;

    switch (type) {
    case GB_BEG:
        copy->batch_time = value_number(message_value(line, SPAN("Time")));
        copy->follows_batch = true;
        break;
    case GB_INITED:
        copy->is_bot = true;
        break;
    case GB_SLF:
        note_self(drift, copy, line);
        break;
    case GB_UPD:
        if (!copy->follows_batch)
            run_until(copy,
                      world->tick + llrint(greater(1, copy->connection->settings.batch_seconds / 5 /
                                                          TICK_SECONDS)));
        copy->follows_batch = false;
        break;
    case GB_CONFCH:
        settings_read_conf(copy->connection, line);
        player->abilities.spawns_manually = false;
        break;
    case GB_SPW:
        player->orders = (struct orders){.trigger = TRIGGER_OFF};
        copy->is_running = false;
        break;
    case GB_DAM:
    case GB_DIE:
    case GB_BMP:
    case GB_PAUSED:
    case GB_RESUMED:
        copy->is_running = false;
        break;
    default:
        break;
    }
}

static bool is_movement(enum message_type type)
{
    return type == GB_MOVE || type == GB_CMOVE || type == GB_STOP || type == GB_JUMP ||
           type == GB_DODGE || type == GB_TURNTO || type == GB_ROTATE || type == GB_SETWALK ||
           type == GB_SETCROUCH;
}

void drift_note(struct drift *drift, int64_t connection, enum side side, struct span line)
{
    const enum message_type type = message_type(line);
    size_t index = 0;

    while (index < drift->copies.count && drift->copies.items[index].number != connection)
        index++;
    if (index == drift->copies.count) {
        /* Only a bot whose commands are on the tape can be copied. */
        if (side == SIDE_CLIENT && type == GB_INIT)
            add_copy(drift, connection);
        return;
    }
    struct copy *const copy = &drift->copies.items[index];

    if (side == SIDE_SERVER) {
        note_message(drift, copy, type, line);
    } else if (is_movement(type)) {
        game_server_hear(copy->server, copy->connection, line);
    }
    /* A fall in the world must not end the copy's life. */
    copy->connection->player->abilities.is_invulnerable = true;
    copy->connection->output.size = 0;
}

static int by_distance(const void *a, const void *b)
{
    const struct stretch *const first = a;
    const struct stretch *const second = b;

    return (first->distance > second->distance) - (first->distance < second->distance);
}

static void list_worst_links(const struct drift *drift, struct drift_result *result)
{
    const struct map *const map = drift->scenario->map;
    struct link_drift *const links = xcalloc(map->graph->links.count + 1, sizeof *links);

    /* Until a link is chosen, its `mean` holds the sum. */
    for (size_t i = 0; i < drift->stretches.count; i++) {
        const struct stretch *const stretch = &drift->stretches.items[i];

        result->astray += stretch->distance > DRIFT_ASTRAY;
        if (stretch->distance > DRIFT_ASTRAY && stretch->link != NO_INDEX) {
            links[stretch->link].stretches++;
            links[stretch->link].mean += stretch->distance;
        }
    }
    while (result->worst_link_count < DRIFT_WORST_LINKS) {
        size_t worst = 0;

        for (size_t i = 0; i < map->graph->links.count; i++)
            worst = links[i].mean > links[worst].mean ? i : worst;
        if (links[worst].stretches == 0)
            break;
        result->worst_links[result->worst_link_count++] = (struct link_drift){
            map->level->points.items[map->graph->links.items[worst].from].id,
            map->level->points.items[map->graph->links.items[worst].to].id, links[worst].stretches,
            links[worst].mean / (double)links[worst].stretches};
        links[worst] = (struct link_drift){0};
    }
    free(links);
}

struct drift_result drift_finish(struct drift *drift)
{
    struct drift_result result = {.stretches = drift->stretches.count};

    ARRAY_SORT(&drift->stretches, by_distance);
    if (result.stretches > 0) {
        result.median = drift->stretches.items[result.stretches / 2].distance;
        result.ninetieth_percentile = drift->stretches.items[result.stretches * 9 / 10].distance;
        list_worst_links(drift, &result);
    }
    for (size_t i = 0; i < drift->copies.count; i++)
        game_server_free(drift->copies.items[i].server);
    free(drift->copies.items);
    free(drift->stretches.items);
    free(drift);
    return result;
}
