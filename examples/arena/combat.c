#include "examples/arena/combat.h"

#include "examples/arena/damage.h"
#include "examples/arena/items.h"
#include "examples/arena/movement.h"

enum { SHOT_RANGE = 10000, PLAYER_TARGET_RADIUS = 34, BOX_TARGET_RADIUS = 16 };

/* A player shoots at its target once the cosine of the turn it has yet to make is above this. */
#define WELL_AIMED 0.9

static bool can_explode(const struct world *world, const struct pickup *pickup)
{
    return world->rules.has_explosive_ammo && pickup_is_there(world, pickup) &&
           pickup->item_type->explosive_class != NULL;
}

/* How far a ray goes until it is level with the centre of a round thing that it hits. Infinite for
 * a miss. */
static double distance_to_hit(struct vector from, struct vector direction, struct vector centre,
                              double radius)
{
    const struct vector way = flat_between(from, centre);
    const double ahead = flat_dot(way, direction);

    return ahead >= 0 && fabs(flat_dot(way, flat_sideways(direction))) <= radius ? ahead : INFINITY;
}

struct impact combat_trace(struct world *world, const struct player *shooter, struct vector from,
                           struct vector direction, double range)
{
    const struct vector back = flat_scale(direction, -1);
    struct impact impact = {.end = level_cast(from, direction, range)};

    for (size_t i = 0; i < world->player_count; i++) {
        struct player *const player = &world->players[i];
        const double distance =
            distance_to_hit(from, direction, player->body.location, PLAYER_TARGET_RADIUS);

        if (distance < impact.end.distance && player != shooter && player_is_alive(player))
            impact = (struct impact){{distance, back}, .player = player};
    }
    for (size_t i = 0; i < world->graph.count; i++) {
        struct pickup *const box = &world->pickups[i];

        if (!can_explode(world, box))
            continue;
        const double distance =
            distance_to_hit(from, direction, box->node->location, BOX_TARGET_RADIUS);
        if (distance < impact.end.distance)
            impact = (struct impact){{distance, back}, .box = box};
    }
    return impact;
}

static void trigger_explosion(const struct world *world, struct pickup *box,
                              struct player *instigator)
{
    box->triggered_by = instigator;
    items_remove(world, box);
}

/* From 1 at the centre to 0 at the radius and behind walls. */
static double blast_share(struct vector centre, int radius, struct vector place)
{
    const double distance = flat_distance(centre, place);

    return distance < radius && level_has_sight(centre, place) ? 1 - distance / radius : 0;
}

static void blast(struct world *world, struct vector centre, int radius, int damage,
                  struct cause cause)
{
    for (size_t i = 0; i < world->player_count; i++) {
        struct player *const player = &world->players[i];

        if (player_is_alive(player))
            damage_deal(world, player,
                        (int)(damage * blast_share(centre, radius, player->body.location)), cause);
    }
    for (size_t i = 0; i < world->graph.count; i++) {
        struct pickup *const box = &world->pickups[i];

        if (can_explode(world, box) && blast_share(centre, radius, box->node->location) > 0)
            trigger_explosion(world, box, cause.instigator);
    }
}

/* Moves a shot forward by `range` and returns whether it struck something. */
static bool advance(struct world *world, struct projectile *shot, double range)
{
    const struct weapon *const weapon = shot->weapon;
    const struct cause cause = {shot->owner, weapon->damage_type,
                                .is_bullet = weapon->fires_bullets};
    const struct impact impact =
        combat_trace(world, shot->owner, shot->location, shot->direction, range);

    if (impact.end.distance >= range) {
        shot->location = flat_advance(shot->location, shot->direction, range);
        return false;
    }
    /* Just short of the impact, or the wall would shield everyone from the blast. */
    shot->location = flat_advance(shot->location, shot->direction, impact.end.distance - 1);
    if (weapon->blast_radius > 0)
        blast(world, shot->location, weapon->blast_radius, weapon->damage, cause);
    else if (impact.player != NULL)
        damage_deal(world, impact.player, weapon->damage, cause);
    else if (impact.box != NULL)
        trigger_explosion(world, impact.box, shot->owner);
    return true;
}

static void launch(struct world *world, struct projectile shot)
{
    if (shot.weapon->projectile_class == NULL) {
        advance(world, &shot, SHOT_RANGE);
        return;
    }
    shot.number = ++world->projectiles_fired;
    ARRAY_PUSH(&world->projectiles, shot);
}

/* Some of the rounds fly off in all directions, and the rest explode where the box is. */
static void explode(struct world *world, struct pickup *box)
{
    const struct weapon *const weapon = &weapons[box->item_type->weapon];
    const struct explosion *const explosion = &weapon->explosion;
    const int choices = explosion->most_launched - explosion->fewest_launched + 1;
    const int launched =
        explosion->fewest_launched + (int)rng_below(&world->rng, (uint64_t)choices);
    struct projectile shot = {0, weapon, box->triggered_by, .location = box->node->location};

    box->triggered_by = NULL;
    blast(world, shot.location, explosion->radius,
          explosion->damage_per_round * (box->item_type->amount - launched),
          (struct cause){shot.owner, .damage_type = explosion->damage_type});
    for (int i = 0; i < launched; i++) {
        shot.direction = movement_heading(rng_fraction(&world->rng) * FULL_TURN);
        launch(world, shot);
    }
}

static void fire_if_ready(struct world *world, struct player *player)
{
    struct body *const body = &player->body;
    const struct weapon *const weapon = &weapons[body->weapon];

    if (!body->is_shooting || world->tick < body->next_shot || body->ammo[body->weapon] == 0)
        return;
    const struct vector ahead = body->target.is_set
                                    ? flat_direction(body->location, aim_place(&body->target))
                                    : body->facing;
    if (flat_dot(ahead, body->facing) < WELL_AIMED)
        return;
    body->ammo[body->weapon]--;
    body->next_shot = world->tick + weapon->reload_ticks;
    for (int i = 0; i < weapon->pellets; i++) {
        const double stray = (2 * rng_fraction(&world->rng) - 1) * weapon->spread / 1000;
        const struct vector direction =
            flat_direction((struct vector){0}, flat_advance(ahead, flat_sideways(ahead), stray));

        launch(world, (struct projectile){0, weapon, player, body->location, direction});
    }
}

void combat_tick(struct world *world)
{
    size_t flying = 0;

    for (size_t i = 0; i < world->player_count; i++)
        if (player_is_alive(&world->players[i]))
            fire_if_ready(world, &world->players[i]);
    for (size_t i = 0; i < world->projectiles.count; i++) {
        struct projectile shot = world->projectiles.items[i];

        if (!advance(world, &shot, (double)shot.weapon->speed / TICKS_PER_SECOND))
            world->projectiles.items[flying++] = shot;
    }
    world->projectiles.count = flying;
    for (size_t i = 0; i < world->graph.count; i++)
        if (world->pickups[i].triggered_by != NULL)
            explode(world, &world->pickups[i]);
}

void combat_forget(struct world *world, const struct player *player)
{
    for (size_t i = world->projectiles.count; i-- > 0;)
        if (world->projectiles.items[i].owner == player)
            ARRAY_REMOVE(&world->projectiles, i, 1);
    for (size_t i = 0; i < world->graph.count; i++)
        if (world->pickups[i].triggered_by == player)
            world->pickups[i].triggered_by = NULL;
}
