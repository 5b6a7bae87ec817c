#include "examples/arena/commands.h"

#include "examples/arena/combat.h"
#include "examples/arena/damage.h"
#include "examples/arena/items.h"
#include "examples/arena/movement.h"
#include "lib/protocol/line_writer.h"

enum { WORLD_EDGE = 262144, LONGEST_ROUTE = 16 };

/* A command, and whose it is. */
struct command {
    struct world *world;
    struct player *player;
    struct body *body;
    struct buffer *out;
    struct span line;
};

/* Empty if the command lacks the attribute. */
static struct span text_of(const struct command *command, const char *name)
{
    struct span value = SPAN("");

    message_find(command->line, span_of(name), &value);
    return value;
}

static double within_world(double coordinate)
{
    return fmax(-WORLD_EDGE, fmin(coordinate, WORLD_EDGE));
}

static bool find_vector(const struct command *command, const char *name, struct vector *vector)
{
    struct vector given;

    if (!value_vector(text_of(command, name), &given))
        return false;
    *vector = (struct vector){within_world(given.x), within_world(given.y), within_world(given.z)};
    return true;
}

/* A command points at something with the id of a player, node or pickup, or else with a place. */
static struct aim find_aim(const struct command *command, const char *id_name,
                           const char *place_name)
{
    const struct world *const world = command->world;
    const struct span id = text_of(command, id_name);
    struct aim aim = {0};

    for (size_t i = 0; id.size > 0 && i < world->player_count; i++)
        if (player_is_alive(&world->players[i]) && span_equal(id, span_of(world->players[i].id)))
            return (struct aim){true, .player = &world->players[i]};
    for (size_t i = 0; id.size > 0 && i < world->graph.count; i++)
        if (span_equal(id, span_of(world->graph.nodes[i].id)) ||
            span_equal(id, span_of(world->pickups[i].id)))
            return (struct aim){true, .place = world->graph.nodes[i].location};
    aim.is_set = find_vector(command, place_name, &aim.place);
    return aim;
}

static struct vector far_point(const struct body *body, double yaw)
{
    return flat_advance(body->location, movement_heading(yaw), WORLD_EDGE);
}

static void run_move(const struct command *command)
{
    struct body *const body = command->body;

    if (!find_vector(command, "FirstLocation", &body->waypoints[0]))
        return;
    body->waypoint_count = find_vector(command, "SecondLocation", &body->waypoints[1]) ? 2 : 1;
    body->focus = find_aim(command, "FocusTarget", "FocusLocation");
}

static void run_cmove(const struct command *command)
{
    command->body->waypoints[0] = far_point(command->body, command->body->yaw);
    command->body->waypoint_count = 1;
}

static void run_stop(const struct command *command)
{
    command->body->waypoint_count = 0;
}

static void run_jump(const struct command *command)
{
    movement_jump(command->body);
}

static void run_turnto(const struct command *command)
{
    struct vector rotation;

    if (find_vector(command, "Rotation", &rotation))
        command->body->focus = (struct aim){true, .place = far_point(command->body, rotation.y)};
    else
        command->body->focus = find_aim(command, "Target", "Location");
}

static void run_rotate(const struct command *command)
{
    struct body *const body = command->body;
    double amount = 0;

    if (message_find_number(command->line, SPAN("Amount"), &amount))
        body->focus =
            (struct aim){true, .place = far_point(body, body->yaw + within_world(amount))};
}

static void run_shoot(const struct command *command)
{
    command->body->is_shooting = true;
    command->body->target = find_aim(command, "Target", "Location");
}

static void run_stopshoot(const struct command *command)
{
    command->body->is_shooting = false;
    command->body->target = (struct aim){0};
}

static void run_changeweapon(const struct command *command)
{
    const struct span id = text_of(command, "Id");
    const bool wants_best = span_equal_nocase(id, SPAN("Best"));

    for (int kind = WEAPON_COUNT - 1; kind >= 0 && player_is_alive(command->player); kind--) {
        if (wants_best ? command->body->has_weapon[kind] && command->body->ammo[kind] > 0
                       : span_equal(id, span_of(weapons[kind].id))) {
            items_select_weapon(command->player, (enum weapon_kind)kind);
            return;
        }
    }
}

static void run_respawn(const struct command *command)
{
    if (player_is_alive(command->player))
        damage_kill(command->world, command->player,
                    (struct cause){.damage_type = "Engine.DamageType"});
}

static void answer_getpath(const struct command *command)
{
    const struct aim goal = find_aim(command, "Target", "Location");
    const struct node *route[LONGEST_ROUTE];
    const size_t count = goal.is_set ? graph_route(&command->world->graph, command->body->location,
                                                   aim_place(&goal), route, LONGEST_ROUTE)
                                     : 0;

    line_start(command->out, "SPTH");
    line_span(command->out, "MessageId", text_of(command, "Id"));
    line_end(command->out);
    for (size_t i = 0; i < count; i++) {
        line_start(command->out, "IPTH");
        line_text(command->out, "RouteId", route[i]->id);
        line_vector(command->out, "Location", route[i]->location);
        line_end(command->out);
    }
    line_whole(command->out, "EPTH");
}

/* Starts the reply to a question about a straight line, and returns where that line starts. */
static struct vector start_reply(const struct command *command, const char *type)
{
    struct vector from = command->body->location;

    find_vector(command, "From", &from);
    line_start(command->out, type);
    line_span(command->out, "Id", text_of(command, "Id"));
    line_vector(command->out, "From", from);
    return from;
}

static void answer_checkreach(const struct command *command)
{
    const struct vector from = start_reply(command, "RCH");
    const struct aim goal = find_aim(command, "Target", "Location");

    line_flag(command->out, "Reachable",
              goal.is_set && level_passage(from, aim_place(&goal)) != PASSAGE_NONE);
    line_end(command->out);
}

static struct vector add_trace_end(const struct command *command, struct vector from)
{
    struct vector to = from;

    find_vector(command, "To", &to);
    line_vector(command->out, "To", to);
    return to;
}

static void answer_ftrace(const struct command *command)
{
    const struct vector from = start_reply(command, "FTR");
    const struct vector to = add_trace_end(command, from);

    line_flag(command->out, "Result", !level_has_sight(from, to));
    line_end(command->out);
}

static const char *id_of_obstacle(const struct impact *impact)
{
    if (impact->player != NULL)
        return impact->player->id;
    return impact->box ? impact->box->id : LEVEL_NAME ".LevelInfo0";
}

static void answer_trace(const struct command *command)
{
    const struct vector from = start_reply(command, "TRC");
    const struct vector to = add_trace_end(command, from);
    const struct vector direction = flat_direction(from, to);
    const double range = flat_distance(from, to);
    const struct impact impact =
        value_is_true(text_of(command, "TraceActors"))
            ? combat_trace(command->world, command->player, from, direction, range)
            : (struct impact){.end = level_cast(from, direction, range)};
    const bool is_hit = impact.end.distance < range;

    line_flag(command->out, "Result", is_hit);
    line_text(command->out, "HitId", is_hit ? id_of_obstacle(&impact) : "None");
    line_vector(command->out, "HitLocation",
                is_hit ? flat_advance(from, direction, impact.end.distance) : (struct vector){0});
    line_vector(command->out, "HitNormal", impact.end.normal);
    line_end(command->out);
}

void commands_run(struct world *world, struct player *player, struct span line)
{
    static void (*const handlers[GB_TYPE_COUNT])(const struct command *) = {
        [GB_MOVE] = run_move,
        [GB_CMOVE] = run_cmove,
        [GB_STOP] = run_stop,
        [GB_JUMP] = run_jump,
        [GB_TURNTO] = run_turnto,
        [GB_ROTATE] = run_rotate,
        [GB_SHOOT] = run_shoot,
        [GB_STOPSHOOT] = run_stopshoot,
        [GB_CHANGEWEAPON] = run_changeweapon,
        [GB_RESPAWN] = run_respawn,
        [GB_GETPATH] = answer_getpath,
        [GB_CHECKREACH] = answer_checkreach,
        [GB_FTRACE] = answer_ftrace,
        [GB_TRACE] = answer_trace,
    };
    const enum message_type type = message_type(line);

    if (handlers[type] != NULL)
        handlers[type](
            &(struct command){world, player, &player->body, &player->client.outbox, line});
}
