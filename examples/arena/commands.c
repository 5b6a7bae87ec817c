#include "examples/arena/orders.h"

#include "examples/arena/combat.h"
#include "examples/arena/damage.h"
#include "examples/arena/items.h"
#include "examples/arena/line.h"
#include "examples/arena/movement.h"

enum { WORLD_EDGE = 262144, LONGEST_ROUTE = 16 };

/* A command, and whose it is. */
struct order {
    struct world *world;
    struct player *player;
    struct body *body;
    struct buffer *out;
    struct span line;
};

/* Empty if the command lacks the attribute. */
static struct span text_of(const struct order *order, const char *name)
{
    struct span value = SPAN("");

    message_find(order->line, span_of(name), &value);
    return value;
}

static double within_world(double coordinate)
{
    return fmax(-WORLD_EDGE, fmin(coordinate, WORLD_EDGE));
}

static bool find_vector(const struct order *order, const char *name, struct vector *vector)
{
    struct vector given;

    if (!value_vector(text_of(order, name), &given))
        return false;
    *vector = (struct vector){within_world(given.x), within_world(given.y), within_world(given.z)};
    return true;
}

/* A command points at something with the id of a player, node or pickup, or else with a place. */
static struct aim find_aim(const struct order *order, const char *id_name, const char *place_name)
{
    const struct world *const world = order->world;
    const struct span id = text_of(order, id_name);
    struct aim aim = {0};

    for (size_t i = 0; id.size > 0 && i < world->player_count; i++)
        if (player_is_alive(&world->players[i]) &&
            span_equal_nocase(id, span_of(world->players[i].id)))
            return (struct aim){true, .player = &world->players[i]};
    for (size_t i = 0; id.size > 0 && i < world->graph.count; i++)
        if (span_equal_nocase(id, span_of(world->graph.nodes[i].id)) ||
            span_equal_nocase(id, span_of(world->pickups[i].id)))
            return (struct aim){true, .place = world->graph.nodes[i].location};
    aim.is_set = find_vector(order, place_name, &aim.place);
    return aim;
}

static struct vector horizon(const struct body *body, double yaw)
{
    return flat_advance(body->location, movement_heading(yaw), WORLD_EDGE);
}

static void obey_move(const struct order *order)
{
    struct body *const body = order->body;

    if (!find_vector(order, "FirstLocation", &body->waypoints[0]))
        return;
    body->waypoint_count = find_vector(order, "SecondLocation", &body->waypoints[1]) ? 2 : 1;
    body->focus = find_aim(order, "FocusTarget", "FocusLocation");
}

static void obey_cmove(const struct order *order)
{
    order->body->waypoints[0] = horizon(order->body, order->body->yaw);
    order->body->waypoint_count = 1;
}

static void obey_stop(const struct order *order)
{
    order->body->waypoint_count = 0;
}

static void obey_jump(const struct order *order)
{
    movement_jump(order->body);
}

static void obey_turnto(const struct order *order)
{
    struct vector rotation;

    if (find_vector(order, "Rotation", &rotation))
        order->body->focus = (struct aim){true, .place = horizon(order->body, rotation.y)};
    else
        order->body->focus = find_aim(order, "Target", "Location");
}

static void obey_rotate(const struct order *order)
{
    struct body *const body = order->body;
    double amount = 0;

    if (message_find_number(order->line, SPAN("Amount"), &amount))
        body->focus = (struct aim){true, .place = horizon(body, body->yaw + within_world(amount))};
}

static void obey_shoot(const struct order *order)
{
    order->body->is_shooting = true;
    order->body->target = find_aim(order, "Target", "Location");
}

static void obey_stopshoot(const struct order *order)
{
    order->body->is_shooting = false;
    order->body->target = (struct aim){0};
}

static void obey_changeweapon(const struct order *order)
{
    const struct span id = text_of(order, "Id");
    const bool wants_best = span_equal_nocase(id, SPAN("Best"));

    for (int kind = WEAPON_COUNT - 1; kind >= 0 && player_is_alive(order->player); kind--) {
        if (wants_best ? order->body->has_weapon[kind] && order->body->ammo[kind] > 0
                       : span_equal_nocase(id, span_of(weapons[kind].id))) {
            items_draw_weapon(order->player, (enum weapon_kind)kind);
            return;
        }
    }
}

static void obey_respawn(const struct order *order)
{
    if (player_is_alive(order->player))
        damage_kill(order->world, order->player, (struct cause){.damage_type = "Engine.Suicided"});
}

static void answer_getpath(const struct order *order)
{
    const struct aim goal = find_aim(order, "Target", "Location");
    const struct node *route[LONGEST_ROUTE];
    const size_t count = goal.is_set ? graph_route(&order->world->graph, order->body->location,
                                                   aim_place(&goal), route, LONGEST_ROUTE)
                                     : 0;

    line_start(order->out, "SPTH");
    line_span(order->out, "MessageId", text_of(order, "Id"));
    line_end(order->out);
    for (size_t i = 0; i < count; i++) {
        line_start(order->out, "IPTH");
        line_text(order->out, "RouteId", route[i]->id);
        line_vector(order->out, "Location", route[i]->location);
        line_end(order->out);
    }
    line_whole(order->out, "EPTH");
}

/* Starts the reply to a question about a straight line, and returns where that line starts. */
static struct vector start_reply(const struct order *order, const char *type)
{
    struct vector from = order->body->location;

    find_vector(order, "From", &from);
    line_start(order->out, type);
    line_span(order->out, "Id", text_of(order, "Id"));
    line_vector(order->out, "From", from);
    return from;
}

static void answer_checkreach(const struct order *order)
{
    const struct vector from = start_reply(order, "RCH");
    const struct aim goal = find_aim(order, "Target", "Location");

    line_flag(order->out, "Reachable",
              goal.is_set && level_passage(from, aim_place(&goal)) != PASSAGE_NONE);
    line_end(order->out);
}

static struct vector add_trace_end(const struct order *order, struct vector from)
{
    struct vector to = from;

    find_vector(order, "To", &to);
    line_vector(order->out, "To", to);
    return to;
}

static void answer_ftrace(const struct order *order)
{
    const struct vector from = start_reply(order, "FTR");
    const struct vector to = add_trace_end(order, from);

    line_flag(order->out, "Result", !level_has_sight(from, to));
    line_end(order->out);
}

static const char *id_of_obstacle(const struct impact *impact)
{
    if (impact->player != NULL)
        return impact->player->id;
    return impact->box ? impact->box->id : LEVEL_NAME ".LevelInfo0";
}

static void answer_trace(const struct order *order)
{
    const struct vector from = start_reply(order, "TRC");
    const struct vector to = add_trace_end(order, from);
    const struct vector direction = flat_direction(from, to);
    const double range = flat_distance(from, to);
    const struct impact impact =
        value_is_true(text_of(order, "TraceActors"))
            ? combat_trace(order->world, order->player, from, direction, range)
            : (struct impact){.end = level_cast(from, direction, range)};
    const bool is_hit = impact.end.distance < range;

    line_flag(order->out, "Result", is_hit);
    line_text(order->out, "HitId", is_hit ? id_of_obstacle(&impact) : "None");
    line_vector(order->out, "HitLocation",
                is_hit ? flat_advance(from, direction, impact.end.distance) : (struct vector){0});
    line_vector(order->out, "HitNormal", impact.end.normal);
    line_end(order->out);
}

void orders_obey(struct world *world, struct player *player, struct span line)
{
    static void (*const handlers[GB_TYPE_COUNT])(const struct order *) = {
        [GB_MOVE] = obey_move,
        [GB_CMOVE] = obey_cmove,
        [GB_STOP] = obey_stop,
        [GB_JUMP] = obey_jump,
        [GB_TURNTO] = obey_turnto,
        [GB_ROTATE] = obey_rotate,
        [GB_SHOOT] = obey_shoot,
        [GB_STOPSHOOT] = obey_stopshoot,
        [GB_CHANGEWEAPON] = obey_changeweapon,
        [GB_RESPAWN] = obey_respawn,
        [GB_GETPATH] = answer_getpath,
        [GB_CHECKREACH] = answer_checkreach,
        [GB_FTRACE] = answer_ftrace,
        [GB_TRACE] = answer_trace,
    };
    const enum message_type type = message_type(line);

    if (handlers[type] != NULL)
        handlers[type](&(struct order){world, player, &player->body, &player->outbox, line});
}
