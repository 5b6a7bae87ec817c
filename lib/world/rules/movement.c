/*
 * Speeds, friction and gravity were measured on real play. How a move steers and ends is in the
 * engine's closed code, so that part is an estimate.
 */
#include "lib/world/rules/movement.h"

#include "lib/world/rules/damage.h"

static const double FRICTION = 8;
static const double AIR_CONTROL = 0.35;
static const double SLOW_SHARE = 0.4; /* of the speed, when walking or crouched */
static const double WALL_NOTICE_SECONDS = 0.5;
static const double SECOND_DODGE_SECONDS = 0.4;

enum { DODGE_UPWARD_SPEED = 210, SAFE_FALL_SPEED = 1320, TERMINAL_SPEED = 2500 };

/* A longer step could skip a wall or a stair. */
enum { LONGEST_STEP = 24 };

/* A ledge that a jump misses by no more than this is still reached. */
enum { LEDGE_GRIP = 20 };

enum { PORTAL_RADIUS = 40, LAVA_DAMAGE = 10, TICKS_PER_BURN = 5 };

static struct footing footing_at(const struct world *world, const struct player *player,
                                 struct vector place)
{
    const bool is_on_foot = player->body.ground != NULL;
    const struct floor_query query = {
        place, is_on_foot ? STEP_HEIGHT : LEDGE_GRIP, is_on_foot ? STEP_HEIGHT : 0,
        player->orders.leg_count > 0 ? player->orders.legs[0] : NOWHERE, world->lift_rises};

    return floor_find(&world->map->floor, &query);
}

static const struct portal *portal_at(const struct map *map, struct vector place)
{
    for (size_t i = 0; i < map->portals.count; i++)
        if (vector_is_near(place, map->portals.items[i].place, PORTAL_RADIUS + BODY_RADIUS,
                           2 * BODY_HALF_HEIGHT))
            return &map->portals.items[i];
    return NULL;
}

void movement_place(const struct world *world, struct player *player, struct vector place)
{
    struct body *const body = &player->body;
    const struct floor_query query = {map_nearest_place(world->map, place), LEDGE_GRIP,
                                      body->velocity.z > 0 ? 1 : LEDGE_GRIP, NOWHERE,
                                      world->lift_rises};
    const struct footing footing = floor_find(&world->map->floor, &query);
    const struct portal *const portal = portal_at(world->map, query.place);

    body->place = query.place;
    body->ground = NULL;
    body->portal = portal != NULL && portal->is_teleporter ? portal : NULL;
    if (footing.height >= query.place.z - query.reach_down && footing.patch != NULL &&
        body->velocity.z <= 0) {
        body->ground = footing.patch;
        body->place.z = footing.height;
        body->velocity.z = 0;
    }
}

void movement_face(struct body *body, double yaw, double pitch)
{
    body->yaw = remainder(yaw, FULL_TURN);
    body->pitch = pitch;
    body->facing = vector_from_angles(yaw, pitch);
}

void movement_run_to(struct player *player, struct vector first, struct vector second)
{
    player->orders.legs[0] = first;
    player->orders.legs[1] = second;
    player->orders.leg_count = vector_distance(first, second) > 0 ? 2 : 1;
    player->orders.runs_on = false;
}

void movement_run_on(struct player *player)
{
    player->orders.leg_count = 0;
    player->orders.runs_on = true;
    player->orders.heading = vector_from_angles(player->body.yaw, 0);
    player->orders.focus = (struct target){0};
}

void movement_stop(struct player *player)
{
    player->orders.leg_count = 0;
    player->orders.runs_on = false;
    if (player->body.ground != NULL)
        player->body.velocity = (struct vector){0};
}

void movement_look_at(struct player *player, struct target target)
{
    player->orders.focus = target;
    if (player->orders.runs_on) {
        player->orders.heading = flat_direction(player->body.place, target.place);
        player->orders.focus = (struct target){0};
    }
}

static double top_speed(const struct player *player)
{
    return GROUND_SPEED * player->abilities.speed_factor;
}

void movement_jump(const struct world *world, struct player *player, double force, double delay)
{
    if (player->body.ground == NULL)
        return;
    player->body.ground = NULL;
    player->body.velocity.z = lesser(force, JUMP_SPEED);
    player->orders.boost_at = world->time + delay;
    player->orders.boost = (struct vector){0, 0, clamp(force - JUMP_SPEED, 0, SECOND_JUMP_SPEED)};
}

void movement_dodge(const struct world *world, struct player *player, struct vector direction,
                    bool is_double)
{
    struct body *const body = &player->body;

    if (!world_has_reached(world, body->dodge_at + 1))
        return;
    body->dodge_at = world->time;
    body->ground = NULL;
    body->velocity = vector_scale(direction, 1.5 * top_speed(player));
    body->velocity.z = DODGE_UPWARD_SPEED;
    player->orders.boost_at = world->time + SECOND_DODGE_SECONDS;
    player->orders.boost = is_double ? body->velocity : (struct vector){0};
}

/* A second jump sets only the upward speed, and a second dodge the whole velocity. */
static void boost_when_due(const struct world *world, struct player *player)
{
    struct orders *const orders = &player->orders;

    if (orders->boost.z <= 0 || !world_has_reached(world, orders->boost_at + TICK_SECONDS / 2))
        return;
    if (orders->boost.x != 0 || orders->boost.y != 0)
        player->body.velocity = orders->boost;
    player->body.velocity.z = orders->boost.z;
    player->body.ground = NULL;
    orders->boost = (struct vector){0};
}

/* Returns the direction in which the player wants to go; zero for none. */
static struct vector steer(struct player *player)
{
    struct orders *const orders = &player->orders;
    struct body *const body = &player->body;

    while (orders->leg_count > 0 && flat_distance(body->place, orders->legs[0]) < BODY_RADIUS) {
        /* A move does not end in the air. A player who is coming down drops onto its destination.
         */
        if (body->ground == NULL) {
            if (body->velocity.z < 0)
                body->velocity = (struct vector){0, 0, body->velocity.z};
            return (struct vector){0};
        }
        orders->legs[0] = orders->legs[1];
        if (--orders->leg_count == 0)
            movement_stop(player);
    }
    if (orders->leg_count > 0)
        return flat_direction(body->place, orders->legs[0]);
    return orders->runs_on ? orders->heading : (struct vector){0};
}

static void turn(struct player *player, struct vector heading)
{
    struct body *const body = &player->body;
    const struct target *const focus = &player->orders.focus;
    const struct vector way = focus->is_set ? vector_from_to(body->place, focus->place) : heading;
    const double most = player->abilities.turn_rate * TICK_SECONDS;

    if (vector_length(vector_flat(way)) < 0.5 ||
        vector_dot(vector_unit(way), body->facing) > 1 - 1e-9)
        return;
    const double turn = remainder(vector_yaw(way) - body->yaw, FULL_TURN);
    movement_face(body, body->yaw + clamp(turn, -most, most), vector_pitch(way));
}

static void accelerate(struct player *player, struct vector heading)
{
    struct body *const body = &player->body;
    struct vector flat = vector_flat(body->velocity);
    const double speed = vector_length(flat);
    double limit = top_speed(player);

    if (body->ground == NULL) {
        flat = vector_advance(flat, heading, AIR_CONTROL * ACCELERATION * TICK_SECONDS);
        limit = greater(limit, speed);
    } else if (vector_length(heading) == 0) {
        flat = vector_scale(flat, speed > 10 ? 1 - 2 * FRICTION * TICK_SECONDS : 0);
    } else {
        flat = vector_advance(vector_scale(flat, 1 - FRICTION * TICK_SECONDS), heading,
                              (FRICTION * speed + ACCELERATION) * TICK_SECONDS);
        if (player->orders.is_walking || player->orders.is_crouched)
            limit *= SLOW_SHARE;
    }
    if (vector_length(flat) > limit)
        flat = vector_scale(vector_unit(flat), limit);
    body->velocity = (struct vector){flat.x, flat.y, body->velocity.z};
}

/* Moves sideways, and on foot follows the floor. False if a wall is in the way. */
static bool try_step(struct world *world, struct player *player, struct vector step)
{
    struct body *const body = &player->body;
    const struct vector next = vector_advance(body->place, step, 1);
    const struct footing footing = footing_at(world, player, next);

    if (!footing.is_open)
        return false;
    if (body->ground != NULL && footing.height < next.z - STEP_HEIGHT) {
        world_add_event(world, (struct event){EVENT_MET_LEDGE, .player = player});
        if (player->orders.is_walking) {
            movement_stop(player);
            return true;
        }
        body->ground = NULL;
    }
    body->place = next;
    if (body->ground != NULL) {
        body->ground = footing.patch;
        body->place.z = footing.height;
    }
    return true;
}

/* Walls have no shape of their own, so this feels around for the directions that are open. */
static struct vector wall_normal(const struct world *world, const struct player *player)
{
    const int directions = 16;
    struct vector sum = {0};

    for (int i = 0; i < directions; i++) {
        const struct vector way = vector_from_angles((double)i * FULL_TURN / directions, 0);

        if (footing_at(world, player, vector_advance(player->body.place, way, STEP_HEIGHT)).is_open)
            sum = vector_advance(sum, way, 1);
    }
    return vector_length(sum) > 0.1
               ? vector_unit(sum)
               : vector_unit(vector_scale(vector_flat(player->body.velocity), -1));
}

static void slide_along_wall(struct world *world, struct player *player, double seconds)
{
    struct body *const body = &player->body;
    const struct vector normal = wall_normal(world, player);
    const struct vector along =
        vector_advance(vector_flat(body->velocity), normal, -vector_dot(body->velocity, normal));
    const struct vector slide = vector_scale(along, seconds);

    if (body->ground != NULL && world_has_reached(world, body->wall_hit_at + WALL_NOTICE_SECONDS)) {
        body->wall_hit_at = world->time;
        world_add_event(world, (struct event){EVENT_HIT_WALL, player, .normal = normal});
    }
    /* The normal is rough, so the second try keeps a little away from the wall. */
    const bool has_moved =
        try_step(world, player, slide) ||
        try_step(world, player, vector_advance(slide, normal, vector_length(slide) / 4));
    body->velocity = vector_raise(vector_scale(along, has_moved), body->velocity.z);
}

static void move_sideways(struct world *world, struct player *player)
{
    struct body *const body = &player->body;
    const int steps =
        1 + (int)(vector_length(vector_flat(body->velocity)) * TICK_SECONDS / LONGEST_STEP);
    const double seconds = TICK_SECONDS / steps;

    for (int i = 0; i < steps; i++)
        if (!try_step(world, player, vector_scale(vector_flat(body->velocity), seconds)))
            slide_along_wall(world, player, seconds);
}

static void land(struct world *world, struct player *player, struct footing footing)
{
    struct body *const body = &player->body;
    const double excess = -body->velocity.z - SAFE_FALL_SPEED;

    body->place.z = footing.height;
    body->ground = footing.patch;
    body->velocity.z = 0;
    world_add_event(world,
                    (struct event){EVENT_LANDED, player, .normal = patch_normal(footing.patch)});
    if (excess > 0)
        damage_deal(
            world, player,
            (struct blow){.type = &falling_damage, .damage = 100 * excess / SAFE_FALL_SPEED});
}

static void fall(struct world *world, struct player *player)
{
    struct body *const body = &player->body;
    const struct footing footing = footing_at(world, player, body->place);
    const double speed_before = body->velocity.z;

    /* It was put where there is none, as a tape can have it. */
    if (footing.patch == NULL) {
        body->velocity.z = 0;
        movement_place(world, player, body->place);
        return;
    }
    body->velocity.z = greater(speed_before - GRAVITY * TICK_SECONDS, -TERMINAL_SPEED);
    body->place.z += (speed_before + body->velocity.z) / 2 * TICK_SECONDS;
    if (body->place.z <= footing.height && body->velocity.z <= 0)
        land(world, player, footing);
}

static void use_portal(struct world *world, struct player *player)
{
    struct body *const body = &player->body;
    const struct portal *const portal = portal_at(world->map, body->place);
    const bool is_new = portal != NULL && portal != body->portal;

    body->portal = portal;
    if (is_new && portal->is_teleporter) {
        movement_stop(player);
        movement_place(world, player, portal->target);
    } else if (is_new) {
        body->velocity = portal->velocity;
        body->ground = NULL;
        movement_run_to(player, portal->target, portal->target);
    }
}

/* A lift at rest starts when somebody stands on it. */
static void ride_lift(struct world *world, struct body *body)
{
    const size_t index = body->ground->lift;
    const struct lift *const lift = &world->map->lifts.items[index];

    body->place.z = lift->rest_place.z + world->lift_rises[index];
    if (world->time >
        world->lift_start_times[index] + 2 * lift->travel_seconds + lift->open_seconds)
        world->lift_start_times[index] = world->time;
}

void movement_tick(struct world *world, struct player *player)
{
    struct body *const body = &player->body;

    if (body->ground != NULL && body->ground->kind == PATCH_LIFT)
        ride_lift(world, body);
    boost_when_due(world, player);

    const struct vector heading = steer(player);
    turn(player, heading);
    accelerate(player, heading);
    move_sideways(world, player);
    if (body->ground == NULL)
        fall(world, player);
    if (player_is_alive(player))
        use_portal(world, player);
    if (body->ground != NULL && body->ground->kind == PATCH_LAVA &&
        world->tick % TICKS_PER_BURN == 0)
        damage_deal(world, player, (struct blow){.type = &lava_damage, .damage = LAVA_DAMAGE});
}

/* It goes out, waits and comes back, starting and stopping smoothly. */
static double lift_rise_at(const struct world *world, size_t index, double time)
{
    const struct lift *const lift = &world->map->lifts.items[index];
    const double elapsed = time - world->lift_start_times[index];
    const double left = 2 * lift->travel_seconds + lift->open_seconds - elapsed;
    const double share = clamp(lesser(elapsed, left) / lift->travel_seconds, 0, 1);

    return lift->rise * share * share * (3 - 2 * share);
}

double movement_lift_speed(const struct world *world, size_t lift)
{
    return (lift_rise_at(world, lift, world->time + TICK_SECONDS) - world->lift_rises[lift]) /
           TICK_SECONDS;
}

void movement_tick_lifts(struct world *world)
{
    for (size_t i = 0; i < world->map->lifts.count; i++)
        world->lift_rises[i] = lift_rise_at(world, i, world->time);
}
