#include "lib/world/rules/shots.h"

#include "lib/world/rules/damage.h"
#include "lib/world/rules/inventory.h"
#include "lib/world/rules/items.h"

enum { BOX_RADIUS = 22, CORE_RADIUS = 20, HEAD_HEIGHT = 30, COMBO_AMMO = 3 };

/* Bounds the work of a tick, whatever chain of explosions there is. */
enum { MOST_PROJECTILES = 2000 };

/* How far the ray goes until it enters an upright cylinder; infinite for a miss. */
static double distance_to_cylinder(const struct ray *ray, struct vector centre, double radius,
                                   double half_height)
{
    const struct vector offset = vector_from_to(ray->from, centre);
    const struct vector flat = vector_flat(ray->direction);
    const double slant = greater(vector_dot(flat, flat), 1e-12);
    const double nearest = vector_dot(offset, flat) / slant;
    const struct vector miss = vector_advance(vector_flat(offset), flat, -nearest);
    const double inside = radius * radius - vector_dot(miss, miss);

    if (inside < 0)
        return INFINITY;
    const double half_chord = sqrt(inside / slant);
    const double climb = copysign(greater(fabs(ray->direction.z), 1e-12), ray->direction.z);
    const double level = offset.z / climb;
    const double half_rise = half_height / fabs(climb);
    const double entry = greater(0, greater(nearest - half_chord, level - half_rise));
    return entry <= lesser(nearest + half_chord, level + half_rise) ? entry : INFINITY;
}

static bool is_nearer(const struct ray *ray, struct impact *impact, struct vector centre,
                      double radius, double half_height)
{
    const double distance = distance_to_cylinder(ray, centre, radius, half_height);

    if (distance >= impact->end.distance)
        return false;
    *impact = (struct impact){.end = {distance, vector_scale(ray->direction, -1)}};
    return true;
}

static bool can_explode(const struct world *world, const struct placed_item *item)
{
    return item->explosive != NULL && item->explosive->shots[0] != NULL &&
           item_is_there(world, item);
}

struct impact shots_trace(struct world *world, struct ray ray)
{
    const struct level *const level = world->map->level;
    struct impact impact = {.end.distance = ray.length};

    FOR_EACH_PLAYER (player, world)
        if (player != ray.ignored && player_is_alive(player) &&
            is_nearer(&ray, &impact, player->body.place, BODY_RADIUS, BODY_HALF_HEIGHT))
            impact.player = player;
    for (size_t i = 0; i < level->explosives.count; i++) {
        struct placed_item *const box = &world->items.items[level->explosives.items[i]];

        if (can_explode(world, box) && is_nearer(&ray, &impact, box->place, BOX_RADIUS, BOX_RADIUS))
            impact.box = box;
    }
    for (size_t i = 0; ray.hits_cores && i < world->projectiles.count; i++) {
        struct projectile *const core = &world->projectiles.items[i];

        if (core->type != NULL && core->type->starts_combo &&
            is_nearer(&ray, &impact, core->place, CORE_RADIUS, CORE_RADIUS))
            impact.core = core;
    }
    const struct ray_end wall =
        air_cast(&world->map->air, ray.from, ray.direction, impact.end.distance);
    return wall.distance < impact.end.distance ? (struct impact){.end = wall} : impact;
}

struct vector shots_scatter(struct world *world, struct vector direction, double spread)
{
    const double yaw = rng_fraction(&world->rng) * FULL_TURN;
    const double height = 2 * rng_fraction(&world->rng) - 1;
    const struct vector aside =
        vector_raise(vector_scale(vector_from_angles(yaw, 0), sqrt(1 - height * height)), height);

    return vector_unit(vector_advance(direction, aside, rng_fraction(&world->rng) * spread));
}

struct projectile shots_prepare(struct world *world, const struct shot_type *type,
                                struct player *owner, struct vector from, struct vector direction)
{
    return (struct projectile){
        .type = type,
        .owner = owner,
        .place = from,
        .velocity = type->class_name
                        ? vector_raise(vector_scale(direction, type->speed), type->upward_speed)
                        : direction,
        .damage = type->damage + (int)rng_below(&world->rng, (uint64_t)type->damage_scatter + 1),
        .blast_radius = type->blast_radius,
        .bounces_left = type->bounces,
        .ends_at = world->time + type->lifetime};
}

static void hit_box(const struct world *world, struct placed_item *box, struct player *attacker)
{
    box->is_hit = true;
    box->hit_by = attacker;
    box->back_at = world->time + items_respawn_time(box);
}

/* From 1 at the centre to 0 at the radius and behind a wall. */
static double blast_share(const struct world *world, struct vector centre, double radius,
                          struct vector place)
{
    const double distance = vector_distance(centre, place);

    return distance < radius + BODY_RADIUS && air_is_clear(&world->map->air, centre, place)
               ? 1 - greater(0, distance - BODY_RADIUS) / radius
               : 0;
}

/* `blow` is what a player at the centre gets, and `momentum` how hard it is pushed. */
static void blast(struct world *world, struct vector centre, double radius, struct blow blow,
                  double momentum)
{
    const struct level *const level = world->map->level;

    FOR_EACH_PLAYER (player, world) {
        const double share =
            player_is_alive(player) ? blast_share(world, centre, radius, player->body.place) : 0;
        const struct vector away = vector_direction(centre, player->body.place);

        if (share * blow.damage >= 1)
            damage_deal(world, player,
                        (struct blow){blow.attacker, blow.type, blow.damage * share,
                                      vector_scale(away, momentum * share)});
    }
    for (size_t i = 0; i < level->explosives.count; i++) {
        struct placed_item *const box = &world->items.items[level->explosives.items[i]];

        if (can_explode(world, box) && blast_share(world, centre, radius, box->place) > 0)
            hit_box(world, box, blow.attacker);
    }
}

static void add_projectile(struct world *world, struct projectile shot)
{
    shot.serial = ++world->last_serial;
    if (world->projectiles.count < MOST_PROJECTILES)
        ARRAY_PUSH(&world->projectiles, shot);
}

static void explode(struct world *world, const struct projectile *shot)
{
    const struct shot_type *const type = shot->type;
    const int waves = type->blast_waves > 0 ? type->blast_waves : 1;

    for (int wave = 1; wave <= waves; wave++)
        blast(world, shot->place, shot->blast_radius * wave / waves,
              (struct blow){shot->owner, type->damage_type, .damage = shot->damage},
              type->momentum);
    for (int i = 0; i < type->fragments; i++) {
        const struct vector direction = shots_scatter(world, vector_unit(shot->velocity), 2);

        add_projectile(world,
                       shots_prepare(world, type->fragment, shot->owner, shot->place, direction));
    }
}

/* The shot has come to where it meets a player or a box, and has no blast. */
static void strike(struct world *world, const struct projectile *shot, struct impact impact)
{
    const struct shot_type *const type = shot->type;
    struct blow blow = {shot->owner, type->damage_type, shot->damage,
                        vector_scale(vector_unit(shot->velocity), type->momentum)};

    if (impact.box != NULL)
        hit_box(world, impact.box, shot->owner);
    if (impact.player == NULL)
        return;
    if (type->head_damage_type != NULL &&
        shot->place.z > impact.player->body.place.z + HEAD_HEIGHT) {
        blow.type = type->head_damage_type;
        blow.damage *= 2;
    }
    damage_deal(world, impact.player, blow);
}

void shots_launch(struct world *world, struct projectile shot)
{
    const struct shot_type *const type = shot.type;

    if (type->class_name != NULL) {
        add_projectile(world, shot);
        return;
    }
    const struct impact impact =
        shots_trace(world, (struct ray){shot.place, shot.velocity, type->range, shot.owner,
                                        type->combo != NULL});
    shot.place = vector_advance(shot.place, shot.velocity, impact.end.distance);
    strike(world, &shot, impact);
    if (impact.core != NULL && type->combo != NULL) {
        const struct projectile combo =
            shots_prepare(world, type->combo, shot.owner, impact.core->place, shot.velocity);

        impact.core->type = NULL;
        inventory_spend(&shot.owner->body.inventory, TRIGGER_PRIMARY, COMBO_AMMO);
        explode(world, &combo);
    }
}

struct projectile *shots_find(const struct world *world, int64_t serial)
{
    for (size_t i = 0; i < world->projectiles.count; i++)
        if (world->projectiles.items[i].serial == serial &&
            world->projectiles.items[i].type != NULL)
            return &world->projectiles.items[i];
    return NULL;
}

/* Whether it lives on after meeting a wall or a floor. */
static bool survives_wall(const struct world *world, struct projectile *shot, struct vector normal)
{
    if (shot->bounces_left > 0) {
        shot->bounces_left--;
        shot->velocity = vector_scale(
            vector_advance(shot->velocity, normal, -2 * vector_dot(shot->velocity, normal)), 0.6);
        return true;
    }
    if (shot->type->rest_time == 0)
        return false;
    /* It slides down a wall, and stays on a floor. */
    shot->velocity = (struct vector){0, 0, normal.z > 0 ? 0 : -1};
    shot->ends_at = lesser(shot->ends_at, world->time + shot->type->rest_time);
    return true;
}

/* Returns whether it is still there. */
static bool fly(struct world *world, struct projectile *shot)
{
    const struct shot_type *const type = shot->type;
    const bool is_at_rest = vector_length(shot->velocity) == 0;

    if (type->falls && !is_at_rest)
        shot->velocity.z -= GRAVITY * TICK_SECONDS;
    if (vector_length(shot->velocity) < type->top_speed)
        shot->velocity = vector_advance(shot->velocity, vector_unit(shot->velocity),
                                        type->acceleration * TICK_SECONDS);

    /* One at rest feels for a player who treads on it. */
    const struct ray ray = {shot->place,
                            is_at_rest ? (struct vector){0, 0, 1} : vector_unit(shot->velocity),
                            is_at_rest ? BODY_RADIUS : vector_length(shot->velocity) * TICK_SECONDS,
                            shot->owner, false};
    const struct impact impact = shots_trace(world, ray);
    const bool has_hit = impact.end.distance < ray.length;
    const bool has_hit_wall = has_hit && impact.player == NULL && impact.box == NULL;

    /* It stops just short of a wall, which would otherwise shield everyone from the blast. */
    if (!is_at_rest)
        shot->place = vector_advance(shot->place, ray.direction,
                                     greater(0, impact.end.distance - has_hit_wall));
    if (has_hit && !has_hit_wall && type->damage_type == NULL) {
        shot->velocity = (struct vector){0, 0, -1};
        shot->place = vector_advance(shot->place, ray.direction, is_at_rest ? 0 : -1);
        return true;
    }
    if (!world_has_reached(world, shot->ends_at) &&
        (!has_hit || (has_hit_wall && survives_wall(world, shot, impact.end.normal))))
        return true;
    if (shot->blast_radius > 0)
        explode(world, shot);
    else
        strike(world, shot, impact);
    return false;
}

/* Some of the box's rounds fly off in all directions, and the rest explode where it is. */
static void set_off(struct world *world, struct placed_item box)
{
    const struct explosive *const explosive = box.explosive;
    const int choices = explosive->most_launched - explosive->fewest_launched + 1;
    const int launched =
        explosive->fewest_launched + (int)rng_below(&world->rng, (uint64_t)choices);
    const int left = box.amounts[0] - launched;
    const double radius =
        explosive->radius_per_round > 0 ? explosive->radius_per_round * left : explosive->radius;
    /* The mutator forgets who shot a box of slime. */
    struct player *const owner = box.weapon == BIO_RIFLE ? NULL : box.hit_by;

    if (radius > 0)
        blast(world, box.place, radius,
              (struct blow){owner, explosive->blast_type,
                            .damage = explosive->damage_per_round * left},
              0);
    for (int i = 0; i < launched; i++) {
        const bool is_second = explosive->shots[1] != NULL && rng_below(&world->rng, 10) >= 7;
        const struct vector direction = shots_scatter(world, (struct vector){0, 0, 0.1}, 1);

        shots_launch(
            world, shots_prepare(world, explosive->shots[is_second], owner, box.place, direction));
    }
}

void shots_tick(struct world *world)
{
    const struct level *const level = world->map->level;
    const size_t count = world->projectiles.count;
    size_t kept = 0;

    /* Each flies as a copy, since a blast can add fragments to the array. */
    for (size_t i = 0; i < count; i++) {
        struct projectile shot = world->projectiles.items[i];

        if (shot.type != NULL && !fly(world, &shot))
            shot.type = NULL;
        world->projectiles.items[i] = shot;
    }
    for (size_t i = 0; i < world->projectiles.count; i++)
        if (world->projectiles.items[i].type != NULL)
            world->projectiles.items[kept++] = world->projectiles.items[i];
    world->projectiles.count = kept;
    for (size_t i = 0; i < level->explosives.count; i++) {
        struct placed_item *const box = &world->items.items[level->explosives.items[i]];

        if (box->is_hit) {
            box->is_hit = false;
            set_off(world, *box);
        }
    }
}
