#include "examples/arena/movement.h"

#include "lib/protocol/line_writer.h"

enum { GRAVITY = 950, ARRIVAL_DISTANCE = 40, WALL_NOTICE_TICKS = TICKS_PER_SECOND };

#define TICK_SECONDS (1.0 / TICKS_PER_SECOND)

struct vector movement_heading(double yaw)
{
    const double angle = yaw * 2 * M_PI / FULL_TURN;

    return (struct vector){cos(angle), sin(angle), 0};
}

void movement_set_yaw(struct body *body, int yaw)
{
    body->yaw = (yaw + FULL_TURN) % FULL_TURN;
    body->facing = movement_heading(body->yaw);
}

static double standing_height(struct vector place)
{
    return level_ground(place) + BODY_HALF_HEIGHT;
}

void movement_jump(struct body *body)
{
    if (body->location.z <= standing_height(body->location))
        body->velocity.z = JUMP_SPEED;
}

static void turn_towards(struct body *body, struct vector place)
{
    const struct vector way = flat_between(body->location, place);
    const double wanted = atan2(way.y, way.x) * FULL_TURN / (2 * M_PI);
    const double turn = remainder(wanted - body->yaw, FULL_TURN);

    if (flat_length(way) >= 1)
        movement_set_yaw(body, body->yaw +
                                   (int)copysign(fmin(fabs(turn), TURN_RATE * TICK_SECONDS), turn));
}

static void turn(struct body *body)
{
    if (body->target.is_set)
        turn_towards(body, aim_place(&body->target));
    else if (body->focus.is_set)
        turn_towards(body, aim_place(&body->focus));
    else if (body->waypoint_count > 0)
        turn_towards(body, body->waypoints[0]);
}

static void steer(struct body *body)
{
    struct vector wanted = {0};

    while (body->waypoint_count > 0 &&
           flat_distance(body->location, body->waypoints[0]) < ARRIVAL_DISTANCE) {
        body->waypoints[0] = body->waypoints[1];
        body->waypoint_count--;
    }
    if (body->waypoint_count > 0)
        wanted = flat_scale(flat_direction(body->location, body->waypoints[0]), GROUND_SPEED);
    const double change = fmin(flat_distance(body->velocity, wanted), ACCELERATION * TICK_SECONDS);
    body->velocity = flat_advance(body->velocity, flat_direction(body->velocity, wanted), change);
}

/* Moves along one axis, so that a player slides along a wall that it meets at a slant. */
static void run_along(const struct world *world, struct player *player, struct vector axis)
{
    struct body *const body = &player->body;
    const double speed = flat_dot(body->velocity, axis);
    const struct vector next = flat_advance(body->location, axis, speed * TICK_SECONDS);

    if (standing_height(next) <= next.z) {
        body->location = next;
        return;
    }
    body->velocity = flat_advance(body->velocity, axis, -speed);
    if (world->tick < body->next_wall_notice)
        return;
    body->next_wall_notice = world->tick + WALL_NOTICE_TICKS;
    line_start(&player->client.outbox, "WAL");
    line_text(&player->client.outbox, "Id", LEVEL_NAME ".LevelInfo0");
    line_vector(&player->client.outbox, "Normal", flat_scale(axis, speed > 0 ? -1 : 1));
    line_vector(&player->client.outbox, "Location", body->location);
    line_end(&player->client.outbox);
}

static void fall(struct body *body)
{
    const double lowest = standing_height(body->location);

    body->location.z += body->velocity.z * TICK_SECONDS;
    body->velocity.z -= GRAVITY * TICK_SECONDS;
    if (body->location.z <= lowest) {
        body->location.z = lowest;
        body->velocity.z = 0;
    }
}

void movement_tick(const struct world *world, struct player *player)
{
    steer(&player->body);
    turn(&player->body);
    run_along(world, player, (struct vector){.x = 1});
    run_along(world, player, (struct vector){.y = 1});
    fall(&player->body);
}
