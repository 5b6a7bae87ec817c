/*
 * Four times a second a built-in player looks for an enemy to shoot at, and now and then it picks
 * a goal: a flag, an item, or that enemy. On every tick it follows its route there.
 *
 * It shoots only at what it sees. Like the game's own bots, it always knows where flags and items
 * are.
 */
#include "lib/world/rules/built_in.h"

#include "lib/world/rules/firing.h"
#include "lib/world/rules/inventory.h"
#include "lib/world/rules/items.h"
#include "lib/world/rules/movement.h"
#include "lib/world/rules/sight.h"

enum { TICKS_PER_THOUGHT = 5, FIT_TO_FIGHT = 50 };

/* In units. */
enum { POINT_REACH = 50, TAKE_OFF = 300, FIGHTING_RANGE = 900, SIDESTEP = 250, BLAST_DANGER = 300 };
enum { LONGEST_SHOT = 4000, ON_THE_WAY = 1200 };

/* In seconds. */
enum { PATIENCE = 2, LIFT_PATIENCE = 8, CHASE_TIME = 1, ERRAND_TIME = 15 };

static const struct player *nearest_enemy_in_sight(const struct world *world,
                                                   const struct player *player)
{
    const struct player *nearest = NULL;
    double least = LONGEST_SHOT;

    FOR_EACH_PLAYER (other, world) {
        const double distance = vector_distance(player->body.place, other->body.place);
        const bool has_just_hit =
            other == player->body.last_hit_by && world->time - player->body.hurt_at < 1;

        if (distance < least && player_is_alive(other) && players_are_enemies(player, other) &&
            (has_just_hit ? sight_reaches_player(world, player, other->body.place)
                          : sight_sees_player(world, player, other->body.place))) {
            least = distance;
            nearest = other;
        }
    }
    return nearest;
}

/* The best weapon whose first mode is loaded, and would not blow the player up. */
static enum weapon_kind choose_weapon(const struct inventory *inventory, double distance)
{
    enum weapon_kind best = SHIELD_GUN;

    for (enum weapon_kind each = 0; each < WEAPON_COUNT; each++) {
        const struct fire_mode *const mode = &weapons[each].modes[TRIGGER_PRIMARY];

        if (inventory->has[each] && weapons[each].rating > weapons[best].rating &&
            inventory->ammo[each][0] >= mode->ammo_per_shot &&
            (mode->shot->blast_radius == 0 ||
             distance > greater(BLAST_DANGER, mode->shot->blast_radius)))
            best = each;
    }
    return best;
}

static void fight(struct world *world, struct player *player)
{
    const struct player *const enemy = nearest_enemy_in_sight(world, player);
    const enum weapon_kind weapon = choose_weapon(
        &player->body.inventory,
        enemy ? vector_distance(player->body.place, enemy->body.place) : LONGEST_SHOT);
    /* It takes one thought to turn to a new enemy. */
    const bool fires = enemy != NULL && enemy == player->plan.enemy;

    player->plan.enemy = enemy;
    player->orders.focus = player->orders.aim = enemy ? target_on(enemy) : (struct target){0};
    if (weapon != player->body.inventory.wanted)
        inventory_select(world, player, weapon);
    firing_set_trigger(world, player, fires ? TRIGGER_PRIMARY : TRIGGER_OFF);
}

static bool set_route(struct world *world, struct player *player, struct vector goal,
                      double seconds)
{
    struct graph *const graph = world->map->graph;
    struct plan *const plan = &player->plan;

    plan->goal = goal;
    plan->next = 0;
    plan->route_size = map_find_route(world->map, player->body.place,
                                      graph_nearest_point(graph, goal), plan->route, LONGEST_PLAN);
    plan->renew_at = world->time + (plan->route_size > 0 ? seconds : 0);
    plan->give_up_at = world->time + 2 * PATIENCE;
    return plan->route_size > 0;
}

static double worth(const struct placed_item *item, const struct player *player)
{
    switch (item->category) {
    case CATEGORY_WEAPON:
        return player->body.inventory.has[item->weapon] ? 1 : 10 * weapons[item->weapon].rating;
    case CATEGORY_AMMO:
        return player->body.inventory.has[item->weapon] ? 1 : 0.2;
    case CATEGORY_HEALTH:
        return item->amounts[0] * (player->body.health < FIT_TO_FIGHT ? 0.5 : 0.08);
    case CATEGORY_ARMOUR:
    case CATEGORY_POWER_UP:
        return 5;
    default:
        return 0.3;
    }
}

/* The best item for its distance from `centre`. Chance keeps the players apart. NULL if none. */
static const struct placed_item *choose_item(struct world *world, const struct player *player,
                                             struct vector centre)
{
    const struct placed_item *best = NULL;
    double best_appeal = 0;

    for (size_t i = 0; i < world->items.count; i++) {
        const struct placed_item *const item = &world->items.items[i];

        if (!item_is_there(world, item) || !items_is_useful(world, item, player))
            continue;
        const double appeal = worth(item, player) * rng_fraction(&world->rng) /
                              (500 + vector_distance(centre, item->place));
        if (appeal > best_appeal) {
            best = item;
            best_appeal = appeal;
        }
    }
    return best;
}

/* Every third of a team's built-in players stays near its base. */
static bool is_defender(const struct world *world, const struct player *player)
{
    int before = 0;

    FOR_EACH_PLAYER (other, world)
        before += other < player && other->kind == PLAYER_BUILT_IN && other->team == player->team;
    return before % 3 == 1;
}

/* Where the flags need the player; NOWHERE if they do not. */
static struct vector flag_duty(const struct world *world, const struct player *player)
{
    if (world->rules.type != GAME_CAPTURE_THE_FLAG)
        return NOWHERE;
    const struct flag *const own = &world->flags[player->team];
    const struct flag *const other = &world->flags[1 - player->team];
    const struct vector place = player->body.place;

    if (other->holder == player && own->state != FLAG_DROPPED)
        return world->map->level->bases[player->team];
    if (own->state != FLAG_HOME &&
        (is_defender(world, player) || other->state == FLAG_HELD ||
         vector_distance(place, own->place) < vector_distance(place, other->place)))
        return own->place;
    return is_defender(world, player) && other->state != FLAG_DROPPED ? NOWHERE : other->place;
}

static void stroll(struct world *world, struct player *player, double seconds)
{
    const struct level *const level = world->map->level;

    set_route(world, player, level->points.items[rng_below(&world->rng, level->points.count)].place,
              seconds);
}

static void choose_goal(struct world *world, struct player *player)
{
    const struct level *const level = world->map->level;
    const struct vector place = player->body.place;
    const struct vector duty = flag_duty(world, player);
    const bool guards = world->rules.type == GAME_CAPTURE_THE_FLAG && !vector_is_known(duty);
    const struct placed_item *const item =
        choose_item(world, player, guards ? level->bases[player->team] : place);
    const bool arms_first = item != NULL && item->category == CATEGORY_WEAPON &&
                            player->body.inventory.in_hand == ASSAULT_RIFLE &&
                            vector_distance(place, item->place) < ON_THE_WAY;

    /* After a route has failed, a short stroll gives the next one another start. */
    if (player->plan.route_size > 0 && world->time > player->plan.give_up_at &&
        player->plan.enemy == NULL) {
        stroll(world, player, PATIENCE);
        return;
    }
    if (vector_is_known(duty) && !arms_first && set_route(world, player, duty, 3 * CHASE_TIME))
        return;
    if (item == NULL || !set_route(world, player, item->place, guards ? PATIENCE : ERRAND_TIME))
        stroll(world, player, ERRAND_TIME);
}

/* With nothing better to do, it keeps near its enemy and from side to side. */
static void manoeuvre(struct world *world, struct player *player)
{
    struct plan *const plan = &player->plan;
    const struct vector place = player->body.place;

    if (plan->enemy == NULL || player->body.health < FIT_TO_FIGHT || player->body.ground == NULL ||
        !world_has_reached(world, plan->sidestep_until) ||
        vector_is_known(flag_duty(world, player)) ||
        vector_distance(place, plan->enemy->body.place) > FIGHTING_RANGE)
        return;
    const struct vector aside =
        vector_advance(place, flat_sideways(flat_direction(place, plan->enemy->body.place)),
                       rng_below(&world->rng, 2) ? SIDESTEP : -SIDESTEP);
    if (!floor_is_walkable(&world->map->floor, place, aside))
        return;
    movement_run_to(player, aside, aside);
    plan->renew_at = plan->sidestep_until = world->time + 0.5;
}

static enum passage passage_to(const struct world *world, const struct plan *plan, size_t step)
{
    const struct graph *const graph = world->map->graph;

    if (step == 0 || step >= plan->route_size)
        return PASSAGE_WALK;
    return graph->links.items[graph_link_between(graph, plan->route[step - 1], plan->route[step])]
        .passage;
}

static struct vector place_of_step(const struct world *world, const struct plan *plan, size_t step)
{
    return step < plan->route_size ? world->map->level->points.items[plan->route[step]].place
                                   : plan->goal;
}

static bool has_reached_next(const struct world *world, const struct player *player)
{
    const struct plan *const plan = &player->plan;
    const struct body *const body = &player->body;
    const struct vector next = place_of_step(world, plan, plan->next);

    switch (passage_to(world, plan, plan->next + 1)) {
    case PASSAGE_TELEPORT:
        return vector_is_near(body->place, place_of_step(world, plan, plan->next + 1), POINT_REACH,
                              100);
    case PASSAGE_JUMP_PAD:
        return body->portal != NULL && vector_distance(body->portal->place, next) == 0;
    default:
        break;
    }
    if (plan->next < plan->route_size &&
        world->map->level->points.items[plan->route[plan->next]].is_lift)
        return body->ground != NULL && flat_distance(body->place, next) < POINT_REACH &&
               fabs(body->place.z - place_of_step(world, plan, plan->next + 1).z) < STEP_HEIGHT;
    return vector_is_near(body->place, next,
                          plan->next < plan->route_size ? POINT_REACH : BODY_RADIUS,
                          BODY_HALF_HEIGHT + STEP_HEIGHT);
}

static void follow_route(struct world *world, struct player *player)
{
    struct plan *const plan = &player->plan;
    const struct body *const body = &player->body;

    if (plan->next <= plan->route_size && has_reached_next(world, player)) {
        plan->next++;
        plan->give_up_at =
            world->time +
            flat_distance(body->place, place_of_step(world, plan, plan->next)) / GROUND_SPEED +
            (passage_to(world, plan, plan->next) == PASSAGE_LIFT ? LIFT_PATIENCE : PATIENCE);
    }
    const struct vector next = place_of_step(world, plan, plan->next);
    const enum passage passage = passage_to(world, plan, plan->next);
    const bool is_below_ledge =
        passage != PASSAGE_LIFT && next.z > body->place.z + STEP_HEIGHT &&
        flat_distance(body->place, next) < (passage == PASSAGE_JUMP ? TAKE_OFF : POINT_REACH);

    /* A route that filled the plan may go on beyond it. */
    if (plan->next >= LONGEST_PLAN || plan->next > plan->route_size ||
        world->time > plan->give_up_at)
        plan->renew_at = 0;
    movement_run_to(player, next, next);
    if (is_below_ledge || world->time - body->wall_hit_at < 2 * TICK_SECONDS)
        movement_jump(world, player, JUMP_SPEED + SECOND_JUMP_SPEED, 0.35);
}

void built_in_tick(struct world *world, struct player *player)
{
    const struct patch *const ground = player->body.ground;

    if ((world->tick + (player - world->players)) % TICKS_PER_THOUGHT == 0) {
        fight(world, player);
        manoeuvre(world, player);
        /* A new route would begin badly in the air or on a lift. */
        if (world_has_reached(world, player->plan.renew_at) && ground != NULL &&
            (ground->kind != PATCH_LIFT || world->time > player->plan.give_up_at))
            choose_goal(world, player);
    }
    if (world_has_reached(world, player->plan.sidestep_until) && player->plan.route_size > 0)
        follow_route(world, player);
}
