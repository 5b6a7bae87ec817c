#include "examples/arena/match.h"

#include "examples/arena/bot_port.h"
#include "examples/arena/combat.h"
#include "examples/arena/control_port.h"
#include "examples/arena/damage.h"
#include "examples/arena/items.h"
#include "examples/arena/movement.h"
#include "examples/arena/vision.h"
#include "lib/protocol/line_writer.h"

enum { FIRST_HEALTH = 100, LAVA_DAMAGE = 10, TICKS_PER_BURN = 5, SAFE_SPAWN_DISTANCE = 1500 };

static void play_native(struct world *world, struct embedded_bot *native)
{
    embedded_bot_receive(native, world->tick * TICK_US);
    embedded_bot_send(native, world);
}

struct match *match_new(struct rules rules)
{
    struct match *const match = xcalloc(1, sizeof *match);
    struct world *const world = &match->world;

    world->rules = rules;
    world->game_speed = 1;
    world->rng.state = (uint64_t)rules.seed;
    graph_build(&world->graph);
    items_place(world);
    for (size_t i = 0; i < (size_t)rules.natives; i++) {
        embedded_bot_start(&match->natives[i], world, i + 1, true);
        while (match->natives[i].player->client.stage != STAGE_ACTIVE)
            play_native(world, &match->natives[i]);
    }
    return match;
}

void match_free(struct match *match)
{
    for (int64_t i = 0; i < match->world.rules.natives; i++)
        embedded_bot_free(&match->natives[i]);
    for (size_t i = 0; i < match->world.player_count; i++)
        bot_port_release(&match->world, &match->world.players[i]);
    free(match->world.projectiles.items);
    free(match);
}

static double distance_to_players(const struct world *world, struct vector place)
{
    double room = SAFE_SPAWN_DISTANCE;

    for (size_t i = 0; i < world->player_count; i++)
        if (player_is_alive(&world->players[i]))
            room = fmin(room, flat_distance(place, world->players[i].body.location));
    return room;
}

/* Any of the starts that are well away from the other players. */
static struct vector choose_start(struct world *world)
{
    struct vector best = {0};
    double best_rating = -1;

    for (size_t i = 0; i < world->graph.count; i++) {
        const struct node *const node = &world->graph.nodes[i];

        if (node->mark != 'P')
            continue;
        const double rating =
            distance_to_players(world, node->location) + rng_fraction(&world->rng);
        if (rating > best_rating) {
            best = node->location;
            best_rating = rating;
        }
    }
    return best;
}

static void spawn(struct world *world, struct player *player)
{
    player->body = (struct body){
        .location = choose_start(world),
        .health = FIRST_HEALTH,
        .spawn_tick = world->tick,
    };
    movement_set_yaw(&player->body, (int)rng_below(&world->rng, FULL_TURN));
    line_whole(&player->client.outbox, "SPW");
    items_equip(player);
}

/* An aim stays where its player was last alive, instead of following it to its next start. */
static void stop_following_dead_player(struct aim *aim)
{
    if (aim->player != NULL && !player_is_alive(aim->player))
        *aim = (struct aim){true, .place = aim_place(aim)};
}

static void update_living_player(struct world *world, struct player *player)
{
    stop_following_dead_player(&player->body.focus);
    stop_following_dead_player(&player->body.target);
    movement_tick(world, player);
    items_collect(world, player);
    if (world->tick % TICKS_PER_BURN == 0 && level_is_lava(player->body.location))
        damage_deal(world, player, LAVA_DAMAGE,
                    (struct cause){.damage_type = "Gameplay.Burned", .is_world = true});
}

static bool has_enough_bots(const struct world *world)
{
    int64_t count = 0;

    for (size_t i = 0; i < world->player_count; i++)
        if (world->players[i].client.stage == STAGE_ACTIVE && !world->players[i].is_native)
            count++;
    return count >= world->rules.wait_for;
}

static void advance(struct match *match)
{
    struct world *const world = &match->world;

    world->tick++;
    for (size_t i = 0; i < world->player_count; i++) {
        struct player *const player = &world->players[i];

        if (player_is_alive(player))
            update_living_player(world, player);
        else if (player->client.stage == STAGE_ACTIVE && world->tick >= player->next_spawn)
            spawn(world, player);
    }
    combat_tick(world);
    for (size_t i = 0; i < world->player_count; i++)
        if (player_is_alive(&world->players[i]) && !world->has_ended)
            vision_tick(world, &world->players[i]);
    for (int64_t i = 0; i < world->rules.natives; i++)
        play_native(world, &match->natives[i]);
}

void match_tick(struct match *match)
{
    if (match->world.tick > 0 || has_enough_bots(&match->world))
        advance(match);
    control_port_tick(&match->world);
}

bool match_is_over(const struct match *match)
{
    const struct world *const world = &match->world;
    bool has_players = false;

    for (size_t i = 0; i < world->player_count; i++)
        has_players |= world->players[i].client.stage == STAGE_ACTIVE;
    return world->has_ended ||
           (world->tick >= world->rules.seconds * TICKS_PER_SECOND &&
            (!world->rules.has_overtime || !has_players || world_leader(world) != NULL));
}

void match_finish(struct match *match)
{
    for (size_t i = 0; i < match->world.player_count; i++)
        client_finish(&match->world.players[i].client);
    for (size_t i = 0; i < MOST_CONTROLS; i++)
        client_finish(&match->world.controls[i].client);
}
