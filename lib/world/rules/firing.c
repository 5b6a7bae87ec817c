#include "lib/world/rules/firing.h"

#include "lib/world/rules/aim.h"
#include "lib/world/rules/flags.h"
#include "lib/world/rules/inventory.h"
#include "lib/world/rules/movement.h"
#include "lib/world/rules/shots.h"

/* The angle between rockets that are fired together, as a share of the distance. */
static const double VOLLEY_GAP = 0.096;

static const struct fire_mode *mode_of(const struct player *player, enum trigger trigger)
{
    return &weapons[player->body.inventory.in_hand].modes[trigger];
}

static bool can_afford(const struct player *player, enum trigger trigger)
{
    const struct inventory *const inventory = &player->body.inventory;

    return inventory_ammo(inventory, inventory->in_hand, trigger) >=
           mode_of(player, trigger)->ammo_per_shot;
}

/* `charge` is from 0 to 1. */
static void fire_shots(struct world *world, struct player *player, double charge)
{
    struct inventory *const inventory = &player->body.inventory;
    const enum trigger trigger = player->orders.trigger;
    const struct fire_mode *const mode = mode_of(player, trigger);
    int loads = 1;

    if (mode->most_loads > 0) {
        loads = (int)lesser(1 + charge * (mode->most_loads - 1) + 1e-6,
                            inventory_ammo(inventory, inventory->in_hand, trigger));
        charge = (loads - 1.0) / (mode->most_loads - 1);
    }
    const int volley = mode->charge_damage > 0 ? 1 : loads;
    const double speed = mode->shot->speed + charge * mode->charge_speed;
    const struct vector ahead = aim_shot(world, player, mode, speed);

    inventory_spend(inventory, trigger, loads * mode->ammo_per_shot);
    for (int i = 0; i < (mode->pellets > 0 ? mode->pellets : volley); i++) {
        const struct vector direction =
            volley > 1 ? vector_unit(vector_advance(ahead, flat_sideways(ahead),
                                                    (i - (volley - 1) / 2.0) * VOLLEY_GAP))
                       : shots_scatter(world, ahead, mode->spread + inventory->added_spread);
        struct projectile shot =
            shots_prepare(world, mode->shot, player, player_eye(player), direction);

        shot.velocity = vector_advance(shot.velocity, direction, charge * mode->charge_speed);
        shot.damage += (int)(charge * mode->charge_damage + 1e-6);
        shot.blast_radius *= sqrt((double)loads / volley);
        shots_launch(world, shot);
    }
    inventory->added_spread =
        clamp(mode->most_spread - mode->spread, 0, inventory->added_spread + mode->spread_growth);
}

/* Returns where the player's beacon lay; NOWHERE if it has none out. */
static struct vector recall_beacon(struct world *world, const struct player *player)
{
    for (size_t i = 0; i < world->projectiles.count; i++) {
        struct projectile *const beacon = &world->projectiles.items[i];

        if (beacon->owner == player && beacon->type == weapons[TRANSLOCATOR].modes[0].shot) {
            beacon->type = NULL;
            return beacon->place;
        }
    }
    return NOWHERE;
}

/* The translocator acts once for each pull of its trigger. A flag cannot be taken along. */
static void use_translocator(struct world *world, struct player *player, enum fire_kind kind)
{
    const struct vector beacon = recall_beacon(world, player);

    if (kind == FIRE_BEACON && !vector_is_known(beacon)) {
        fire_shots(world, player, 0);
    } else if (kind == FIRE_TRANSLOCATE && vector_is_known(beacon)) {
        flags_drop(world, player);
        movement_place(world, player, vector_raise(beacon, BODY_HALF_HEIGHT));
    }
    player->orders.trigger = TRIGGER_OFF;
}

static void release_charge(struct world *world, struct player *player)
{
    struct inventory *const inventory = &player->body.inventory;
    const struct fire_mode *const mode = mode_of(player, player->orders.trigger);
    const double held = world->time - inventory->charging_since;

    inventory->charging_since = -1;
    inventory->ready_at = world->time + mode->interval;
    fire_shots(world, player, lesser(1, held / mode->full_charge_time));
}

void firing_set_trigger(struct world *world, struct player *player, enum trigger trigger)
{
    struct inventory *const inventory = &player->body.inventory;

    if (trigger == player->orders.trigger)
        return;
    if (inventory->charging_since >= 0)
        release_charge(world, player);
    player->orders.trigger = TRIGGER_OFF;
    if (trigger == TRIGGER_OFF ||
        (inventory->wanted == inventory->in_hand && !can_afford(player, trigger)))
        return;
    player->orders.trigger = trigger;
    inventory->added_spread = 0;
    inventory->ready_at =
        greater(inventory->ready_at,
                world->time + greater(TICK_SECONDS, mode_of(player, trigger)->wind_up));
}

/* The shield gun also goes off when it meets an enemy. */
static bool must_release(const struct world *world, const struct player *player,
                         const struct fire_mode *mode)
{
    const struct player *const target = player->orders.aim.player;

    if (mode->longest_hold > 0)
        return world_has_reached(world, player->body.inventory.charging_since + mode->longest_hold);
    return target != NULL &&
           vector_distance(player->body.place, target->body.place) < mode->shot->range;
}

void firing_tick(struct world *world, struct player *player)
{
    struct inventory *const inventory = &player->body.inventory;
    const enum trigger trigger = player->orders.trigger;

    if (trigger == TRIGGER_OFF || inventory->wanted != inventory->in_hand ||
        !world_has_reached(world, inventory->ready_at))
        return;
    const struct fire_mode *const mode = mode_of(player, trigger);

    if (!can_afford(player, trigger)) {
        inventory->charging_since = -1;
        player->orders.trigger = TRIGGER_OFF;
    } else if (mode->full_charge_time > 0) {
        if (inventory->charging_since < 0)
            inventory->charging_since = world->time;
        if (must_release(world, player, mode))
            release_charge(world, player);
    } else {
        /* The part of a tick by which it is late is made up, so that the rate is right. */
        inventory->ready_at =
            greater(inventory->ready_at, world->time - TICK_SECONDS) + mode->interval;
        if (mode->kind == FIRE_SHOTS)
            fire_shots(world, player, 0);
        else if (mode->kind == FIRE_BEACON || mode->kind == FIRE_TRANSLOCATE)
            use_translocator(world, player, mode->kind);
    }
}
