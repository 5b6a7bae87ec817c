#include "lib/world/rules/world.h"

#include "lib/world/rules/built_in.h"
#include "lib/world/rules/damage.h"
#include "lib/world/rules/firing.h"
#include "lib/world/rules/flags.h"
#include "lib/world/rules/inventory.h"
#include "lib/world/rules/items.h"
#include "lib/world/rules/movement.h"
#include "lib/world/rules/score.h"
#include "lib/world/rules/shots.h"

enum { FIRST_HEALTH = 100 };

/* Those of a built-in player. A bot's INIT replaces the first three. */
static const struct abilities usual_abilities = {.skill = 5,
                                                 .accuracy = 0,
                                                 .leads_target = true,
                                                 .speed_factor = 1,
                                                 .turn_rate = USUAL_TURN_RATE};

/* Before any time that a match can have. */
static const double LONG_AGO = -1e9;

void world_reset_match(struct world *world)
{
    world->ends_at = world->rules.seconds > 0 ? world->time + world->rules.seconds : INFINITY;
    world->has_ended = false;
    world->projectiles.count = 0;
    items_reset(world);
    FOR_EACH_PLAYER (player, world)
        player->score = player->deaths = player->adrenaline = 0;
    for (int team = 0; team < TEAM_COUNT; team++) {
        world->team_scores[team] = 0;
        flags_send_home(world, team);
    }
}

struct world *world_new(const struct map *map, struct game_rules rules, uint64_t seed)
{
    struct world *const world = xcalloc(1, sizeof *world);

    world->map = map;
    world->rules = rules;
    world->rng.state = seed;
    world->lift_rises = xcalloc(map->lifts.count + 1, sizeof *world->lift_rises);
    world->lift_start_times = xcalloc(map->lifts.count + 1, sizeof *world->lift_start_times);
    for (size_t i = 0; i < map->lifts.count; i++)
        world->lift_start_times[i] = LONG_AGO;
    world_reset_match(world);
    return world;
}

void world_free(struct world *world)
{
    free(world->items.items);
    free(world->projectiles.items);
    free(world->events.items);
    free(world->lift_rises);
    free(world->lift_start_times);
    free(world);
}

static size_t first_vacancy(const struct world *world)
{
    size_t index = 0;

    while (index < world->player_count && world->players[index].kind != PLAYER_VACANT)
        index++;
    return index;
}

static int smaller_team(const struct world *world)
{
    int excess = 0;

    FOR_EACH_PLAYER (player, world)
        excess += (player->team == 0) - (player->team == 1);
    return excess > 0;
}

struct player *world_join(struct world *world, enum player_kind kind, struct span id,
                          struct span name, int team)
{
    const size_t index = first_vacancy(world);

    if (index == MOST_PLAYERS)
        return NULL;
    if (world->rules.type == GAME_DEATHMATCH || kind == PLAYER_SPECTATOR)
        team = NO_TEAM;
    else if (team < 0 || team >= TEAM_COUNT)
        team = smaller_team(world);
    world->player_count += index == world->player_count;

    struct player *const player = &world->players[index];
    *player = (struct player){
        .kind = kind, .team = team, .abilities = usual_abilities, .orders.trigger = TRIGGER_OFF};
    player->abilities.spawns_manually = kind == PLAYER_SPECTATOR;
    span_copy(id, player->id, sizeof player->id);
    span_copy(name, player->name, sizeof player->name);
    world_add_event(world, (struct event){EVENT_JOINED, .player = player});
    return player;
}

void world_make_built_in(struct player *player)
{
    player->kind = PLAYER_BUILT_IN;
    player->abilities = usual_abilities;
    player->orders = (struct orders){.trigger = TRIGGER_OFF};
}

/* Nothing may point to a place that another player can take. */
static void forget(struct world *world, const struct player *player)
{
    FOR_EACH_PLAYER (other, world) {
        if (other->body.last_hit_by == player)
            other->body.last_hit_by = NULL;
        if (other->plan.enemy == player)
            other->plan.enemy = NULL;
    }
    for (size_t i = 0; i < world->projectiles.count; i++)
        if (world->projectiles.items[i].owner == player)
            world->projectiles.items[i].type = NULL;
    for (size_t i = 0; i < world->items.count; i++)
        if (world->items.items[i].hit_by == player)
            world->items.items[i].hit_by = NULL;
    for (int team = 0; team < TEAM_COUNT; team++) {
        world->flags[team].holders &= ~(UINT64_C(1) << (player - world->players));
        if (world->flags[team].first_holder == player)
            world->flags[team].first_holder = NULL;
    }
}

void world_leave(struct world *world, struct player *player)
{
    damage_remove_body(world, player);
    forget(world, player);
    world_add_event(world, (struct event){EVENT_LEFT, .player = player});
    player->kind = PLAYER_VACANT;
}

struct player *world_find_player(struct world *world, struct span id)
{
    FOR_EACH_PLAYER (player, world)
        if (span_equal(span_of(player->id), id))
            return player;
    return NULL;
}

/* As in the game: by chance, but out of other players' sight if that can be. */
static double rate_start(struct world *world, const struct player *player,
                         const struct nav_point *point)
{
    double rating = 3000 * rng_fraction(&world->rng);

    if (world->rules.type == GAME_CAPTURE_THE_FLAG && point->team != player->team)
        rating -= 1e7;
    FOR_EACH_PLAYER (other, world) {
        const double distance = vector_distance(other->body.place, point->place);

        if (other != player && player_is_alive(other) && distance < 3000 &&
            air_is_clear(&world->map->air, point->place, other->body.place))
            rating -= 10000 - distance;
    }
    return rating;
}

/* On a map with no starts, any point will do. */
struct vector world_choose_start(struct world *world, const struct player *player)
{
    const struct level *const level = world->map->level;
    size_t best = rng_below(&world->rng, level->points.count);
    double best_rating = -INFINITY;

    for (size_t i = 0; i < level->points.count; i++) {
        const double rating = level->points.items[i].is_start
                                  ? rate_start(world, player, &level->points.items[i])
                                  : -INFINITY;

        if (rating > best_rating) {
            best = i;
            best_rating = rating;
        }
    }
    return level->points.items[best].place;
}

void world_spawn(struct world *world, struct player *player, struct vector place)
{
    damage_kill(world, player, NULL, &plain_damage);
    if (world->has_ended)
        return;
    if (!vector_is_known(place))
        place = world_choose_start(world, player);
    player->orders = (struct orders){.trigger = TRIGGER_OFF};
    player->plan = (struct plan){0};
    player->body = (struct body){
        .health = FIRST_HEALTH, .wall_hit_at = LONG_AGO, .dodge_at = LONG_AGO, .hurt_at = LONG_AGO};
    movement_place(world, player, place);
    movement_face(&player->body, (double)rng_below(&world->rng, FULL_TURN), 0);
    world_add_event(world, (struct event){EVENT_SPAWNED, .player = player});
    inventory_hand_out(world, player);
}

void world_set_time(struct world *world, double time)
{
    world->time = time;
    world->start_time = time - (double)world->tick / TICKS_PER_SECOND;
}

void world_restart(struct world *world)
{
    const int goal = world->rules.goal;

    /* These deaths must not end the match, as they could in overtime. */
    world->rules.goal = 0;
    world->ends_at = INFINITY;
    FOR_EACH_PLAYER (player, world) {
        if (player->kind == PLAYER_BUILT_IN)
            damage_kill(world, player, player, &plain_damage);
        if (player->kind != PLAYER_SPECTATOR)
            world_spawn(world, player, NOWHERE);
    }
    world->rules.goal = goal;
    world_reset_match(world);
}

static void follow_target(const struct world *world, struct target *target)
{
    const struct projectile *const projectile =
        target->projectile != 0 ? shots_find(world, target->projectile) : NULL;

    if (target->player != NULL)
        target->place = target->player->body.place;
    else if (projectile != NULL)
        target->place = projectile->place;
}

static void move_player(struct world *world, struct player *player)
{
    if (player->kind == PLAYER_BUILT_IN)
        built_in_tick(world, player);
    follow_target(world, &player->orders.focus);
    movement_tick(world, player);
    if (!player_is_alive(player))
        return;
    items_touch(world, player);
    flags_touch(world, player);
    inventory_tick(world, player);
}

void world_tick(struct world *world)
{
    if (world->has_ended)
        return;
    world->tick++;
    world->time = world->start_time + (double)world->tick / TICKS_PER_SECOND;
    movement_tick_lifts(world);
    FOR_EACH_PLAYER (player, world) {
        if (world->has_ended)
            return;
        if (player_is_alive(player))
            move_player(world, player);
        else if (!player->abilities.spawns_manually && world_has_reached(world, player->spawn_at))
            world_spawn(world, player, NOWHERE);
    }
    /* Who fires first changes from tick to tick, so that no place in the list wins the close
     * fights. */
    for (size_t i = 0; i < world->player_count; i++) {
        struct player *const player =
            &world->players[(i + (size_t)world->tick) % world->player_count];

        if (player_is_alive(player)) {
            follow_target(world, &player->orders.aim);
            firing_tick(world, player);
        }
    }
    shots_tick(world);
    items_tick(world);
    flags_tick(world);
    score_check_end(world);
}
