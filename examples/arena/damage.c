#include "examples/arena/damage.h"

#include "examples/arena/vision.h"
#include "lib/protocol/line_writer.h"

enum { TICKS_DEAD = TICKS_PER_SECOND };

#define CORPSE_ID LEVEL_NAME ".GBxPawn"

static void add_damage_type(struct buffer *out, struct cause cause)
{
    line_text(out, "DamageType", cause.damage_type);
    line_flag(out, "BulletHit", cause.is_bullet);
    line_fixed(out, "{Flaming False} {DirectDamage False} {VehicleHit False}");
}

static void add_cause(struct buffer *out, struct cause cause)
{
    add_damage_type(out, cause);
    line_flag(out, "CausedByWorld", cause.is_world);
}

static void send_death(struct player *recipient, const struct player *victim, struct cause cause)
{
    struct buffer *const out = &recipient->client.outbox;

    line_start(out, recipient == victim ? "DIE" : "KIL");
    if (recipient != victim)
        buffer_printf(out, " {Id %s} {KilledPawn " CORPSE_ID "}", victim->id);
    line_text(out, "Killer", cause.instigator ? cause.instigator->id : "None");
    if (recipient == victim || vision_can_see(recipient, victim->body.location)) {
        add_cause(out, cause);
        line_text(out, "DeathString", "%o was killed by %k.");
    }
    line_end(out);
}

/* As in the game, the players are told of the end before they are told of the kill. */
static void end_match_if_won(struct world *world, const struct player *scorer)
{
    const int64_t limit = world->rules.frag_limit;

    if (world->has_ended || (!(limit > 0 && scorer->score >= limit) &&
                             !(world_is_in_overtime(world) && world_leader(world) == scorer)))
        return;
    world->has_ended = true;
    for (size_t i = 0; i < world->player_count; i++)
        if (world->players[i].client.stage == STAGE_ACTIVE)
            client_send_fin(&world->players[i].client);
}

void damage_kill(struct world *world, struct player *victim, struct cause cause)
{
    if (cause.is_world)
        cause.instigator = victim->body.last_hit_by;
    victim->body.health = 0;
    victim->deaths++;
    victim->next_spawn = world->tick + TICKS_DEAD;
    if (cause.instigator == NULL || cause.instigator == victim)
        victim->score--;
    else
        cause.instigator->score++;
    if (cause.instigator != NULL)
        end_match_if_won(world, cause.instigator);
    for (size_t i = 0; i < world->player_count; i++)
        if (world->players[i].client.stage == STAGE_ACTIVE)
            send_death(&world->players[i], victim, cause);
}

static void send_damage(struct player *victim, int damage, struct cause cause)
{
    struct buffer *const out = &victim->client.outbox;

    line_start(out, "DAM");
    line_integer(out, "Damage", damage);
    add_cause(out, cause);
    if (cause.instigator != NULL && vision_can_see(victim, cause.instigator->body.location))
        line_text(out, "Instigator",
                  player_is_alive(cause.instigator) ? cause.instigator->id : CORPSE_ID);
    line_end(out);
}

static void send_hit(const struct player *victim, int damage, struct cause cause)
{
    struct buffer *const out = &cause.instigator->client.outbox;

    line_start(out, "HIT");
    line_text(out, "Id", victim->id);
    line_integer(out, "Damage", damage);
    add_damage_type(out, cause);
    line_text(out, "WeaponName", "");
    line_end(out);
}

void damage_deal(struct world *world, struct player *victim, int damage, struct cause cause)
{
    struct body *const body = &victim->body;
    const int absorbed = damage / 2 < body->armour ? damage / 2 : body->armour;
    const int health_lost = damage - absorbed;

    if (health_lost <= 0 || victim->is_invulnerable || world->has_ended)
        return;
    send_damage(victim, health_lost, cause);
    /* A native bot's pawn is gone before its killer can be told of the blow. */
    if (cause.instigator != NULL && player_is_alive(cause.instigator) &&
        !(victim->is_native && health_lost >= body->health))
        send_hit(victim, health_lost, cause);
    if (cause.instigator != NULL && cause.instigator != victim)
        body->last_hit_by = cause.instigator;
    body->armour -= absorbed;
    body->health -= health_lost;
    if (body->health <= 0)
        damage_kill(world, victim, cause);
}
