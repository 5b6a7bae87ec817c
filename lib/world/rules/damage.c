#include "lib/world/rules/damage.h"

#include "lib/world/rules/flags.h"
#include "lib/world/rules/inventory.h"
#include "lib/world/rules/items.h"
#include "lib/world/rules/score.h"

/* A bot is back on the next tick. A built-in player takes a moment, as the game's own do. */
static const double BUILT_IN_SECONDS_DEAD = 1.5;

enum { STRONGEST_ARMOUR_ABOVE = 100, MOST_SHIELDED = 100 };

/* Armour has three layers, which absorb all, three quarters and half. Returns what gets through. */
static double pass_armour(struct body *body, double damage)
{
    const double top = clamp(body->armour - STRONGEST_ARMOUR_ABOVE, 0, damage);

    body->armour -= top;
    damage -= top;

    const double middle = body->armour - body->small_armour;
    if (middle >= 0.75 * damage) {
        body->armour -= 0.75 * damage;
        return 0.25 * damage;
    }
    body->armour = body->small_armour;
    /* As in the game, a blow that uses up the middle layer never meets the last. */
    if (middle > 0)
        return damage - middle;

    const double bottom = lesser(body->armour, 0.5 * damage);
    body->armour = body->small_armour = body->armour - bottom;
    return damage - bottom;
}

/* The shield gun's second mode stops two points of damage from the front for each of its charge. */
static double pass_shield(struct player *victim, struct blow blow)
{
    struct inventory *const inventory = &victim->body.inventory;

    if (inventory->in_hand != SHIELD_GUN || victim->orders.trigger != TRIGGER_SECONDARY ||
        blow.attacker == NULL ||
        vector_dot(victim->body.facing,
                   vector_direction(victim->body.place, blow.attacker->body.place)) < 0.5)
        return blow.damage;
    const double stopped =
        lesser(lesser(blow.damage, MOST_SHIELDED), 2.0 * inventory->ammo[SHIELD_GUN][0]);
    inventory_spend(inventory, TRIGGER_SECONDARY, (int)stopped / 2);
    return blow.damage - stopped;
}

static void knock_back(struct body *body, struct vector push)
{
    if (vector_length(push) == 0)
        return;
    if (body->ground != NULL)
        push.z = greater(push.z, 0.4 * vector_length(push));
    else if (body->velocity.z > 380 && push.z > 0)
        push.z /= 2;
    body->velocity = vector_advance(body->velocity, push, 1);
    body->ground = NULL;
}

void damage_deal(struct world *world, struct player *victim, struct blow blow)
{
    struct body *const body = &victim->body;
    struct player *const attacker = blow.attacker;
    const bool is_from_enemy = attacker != NULL && players_are_enemies(attacker, victim);
    const bool is_from_team_mate = attacker != NULL && attacker != victim && !is_from_enemy;

    if (!player_is_alive(victim) || world->has_ended)
        return;
    if (!blow.type->ignores_armour)
        blow.damage = pass_shield(victim, blow);
    if (attacker != NULL && world->time < attacker->body.double_damage_until)
        blow.damage *= 2;
    if (is_from_team_mate || victim->abilities.is_invulnerable)
        blow.damage = 0;
    const int damage =
        (int)(blow.type->ignores_armour ? blow.damage : pass_armour(body, trunc(blow.damage)));
    const bool is_fatal = damage >= body->health;

    world_add_event(
        world, (struct event){EVENT_HURT, victim, .attacker = attacker,
                              .is_attacker_alive = attacker && player_is_alive(attacker),
                              .damage_type = blow.type, .damage = damage, .is_fatal = is_fatal});
    if (is_fatal) {
        damage_kill(world, victim, blow.type->is_from_world ? body->last_hit_by : attacker,
                    blow.type);
        return;
    }
    body->health -= damage;
    body->hurt_at = world->time;
    if (is_from_enemy)
        body->last_hit_by = attacker;
    const double own_share = attacker == victim ? 0.6 : 1;
    knock_back(body, vector_scale(blow.push, is_from_team_mate ? 0.3 : own_share));
}

static void stop_following(struct target *target, const struct player *player)
{
    if (target->player == player)
        *target = target_at(player->body.place);
}

void damage_remove_body(struct world *world, struct player *player)
{
    player->body.health = 0;
    player->body.velocity = (struct vector){0};
    flags_drop(world, player);
    FOR_EACH_PLAYER (other, world) {
        stop_following(&other->orders.focus, player);
        stop_following(&other->orders.aim, player);
    }
}

void damage_kill(struct world *world, struct player *victim, struct player *killer,
                 const struct damage_type *type)
{
    if (!player_is_alive(victim))
        return;
    /* If this ends the match, the end is told before the death, as in the game. */
    score_kill(world, killer, victim);
    world_add_event(world,
                    (struct event){EVENT_DIED, victim, .attacker = killer, .damage_type = type});
    items_drop_weapon(world, victim, victim->body.place);
    damage_remove_body(world, victim);
    victim->spawn_at =
        world->time + (victim->kind == PLAYER_BUILT_IN ? BUILT_IN_SECONDS_DEAD : TICK_SECONDS);
}
