/* The formulas are those of the server's AdjustAim and the engine's AdjustAimError. */
#include "lib/world/rules/aim.h"

/* A shot leaves at most this far from where the player faces. */
enum { WIDEST_TURN = FULL_TURN / 8 };

/* An error beyond this angle is cut down to a miss by so many units. */
enum { LARGE_ERROR = 700, WIDEST_INSTANT_MISS = 125, WIDEST_PROJECTILE_MISS = 345 };

/* What the motion of the two does to the error. */
static double motion_factor(const struct player *shooter, const struct target *target)
{
    const struct body *const body = &shooter->body;
    const struct abilities *const abilities = &shooter->abilities;
    const struct vector velocity =
        target->player ? target->player->body.velocity : (struct vector){0};
    const struct vector now = vector_direction(body->place, target->place);
    const struct vector soon = vector_direction(vector_advance(body->place, body->velocity, 1),
                                                vector_advance(target->place, velocity, 1.2));
    double factor = lesser(5, 12 - 11 * vector_dot(now, soon));

    if (vector_length(velocity) == 0)
        factor *= 0.2 + 0.1 * (7 - abilities->skill);
    else if (abilities->skill + abilities->accuracy > 5)
        factor *= 0.8;
    if (body->ground == NULL || (target->player != NULL && target->player->body.ground == NULL))
        factor *= 1.6 - 0.04 * (abilities->skill + abilities->accuracy);
    return factor;
}

/* It is in yaw only. */
static double draw_error(struct world *world, const struct player *shooter,
                         const struct target *target, const struct fire_mode *mode)
{
    const struct abilities *const abilities = &shooter->abilities;
    const double skill = lesser(abilities->skill + abilities->accuracy, 8);
    double error = mode->aim_error * motion_factor(shooter, target);

    error *= 3.3 - 0.38 * (skill + 0.5 * rng_fraction(&world->rng));
    if (world->time - shooter->body.hurt_at < 0.2 &&
        (abilities->skill < 6 || rng_below(&world->rng, 2) == 0))
        error *= 1.3;
    error *= 2 * rng_fraction(&world->rng) - 1;
    if (fabs(error) <= LARGE_ERROR)
        return error;

    const double widest = vector_yaw(
        (struct vector){vector_distance(shooter->body.place, target->place),
                        mode->shot->class_name ? WIDEST_PROJECTILE_MISS : WIDEST_INSTANT_MISS, 0});
    return clamp(error, -widest, widest);
}

/* Ahead of a player if the shooter leads, at its feet with a blast, and at its head over cover. */
static struct vector choose_spot(struct world *world, const struct player *shooter,
                                 const struct player *victim, const struct shot_type *shot,
                                 double speed)
{
    const struct air *const air = &world->map->air;
    const struct vector eye = player_eye(shooter);
    struct vector spot = victim->body.place;

    if (shooter->abilities.leads_target && speed > 0) {
        const double share = lesser(1, 0.7 + 0.6 * rng_fraction(&world->rng));
        const struct vector ahead = vector_advance(spot, vector_flat(victim->body.velocity),
                                                   share * vector_distance(eye, spot) / speed);

        if (air_is_clear(air, eye, ahead))
            spot = ahead;
    }
    const struct vector feet = vector_raise(spot, 3 - BODY_HALF_HEIGHT);
    if (shot->blast_radius > 0 && shooter->abilities.skill >= 4 && victim->body.ground != NULL &&
        shooter->body.place.z + 19 >= spot.z && air_is_clear(air, eye, feet))
        return feet;
    return air_is_clear(air, eye, spot) ? spot : vector_raise(spot, 0.9 * BODY_HALF_HEIGHT);
}

/* The lower of the two arcs that come down at the end of `way`, or else the longest throw. */
static double toss_pitch(struct vector way, double speed)
{
    const double run = vector_length(vector_flat(way));
    const double squared = speed * speed;
    const double root = squared * squared - GRAVITY * (GRAVITY * run * run + 2 * way.z * squared);

    return root < 0 ? FULL_TURN / 8.0
                    : vector_pitch((struct vector){GRAVITY * run, 0, squared - sqrt(root)});
}

struct vector aim_shot(struct world *world, const struct player *shooter,
                       const struct fire_mode *mode, double speed)
{
    const struct body *const body = &shooter->body;
    const struct shot_type *const shot = mode->shot;
    struct target target = shooter->orders.aim.is_set ? shooter->orders.aim : shooter->orders.focus;

    if (!target.is_set)
        target = target_at(vector_advance(player_eye(shooter), body->facing, 500));
    const struct vector spot =
        target.player ? choose_spot(world, shooter, target.player, shot, speed) : target.place;
    struct vector way = vector_from_to(player_eye(shooter), spot);
    const double yaw = vector_yaw(way) + draw_error(world, shooter, &target, mode);
    const double turn = clamp(remainder(yaw - body->yaw, FULL_TURN), -WIDEST_TURN, WIDEST_TURN);

    if (!shot->falls)
        return vector_from_angles(body->yaw + turn, vector_pitch(way));
    way.z -= shot->upward_speed * vector_length(way) / speed;
    return vector_from_angles(body->yaw + turn, toss_pitch(way, speed));
}
