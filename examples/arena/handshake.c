#include "examples/arena/handshake.h"

#include "examples/arena/movement.h"
#include "examples/arena/vision.h"
#include "lib/protocol/line_writer.h"

/* The engine's reach flags. */
enum { REACH_WALK = 1, REACH_JUMP = 8 };

static void send_game(const struct rules *rules, struct buffer *out)
{
    line_start(out, "NFO");
    line_fixed(out, "{Gametype BotDeathMatch} {Level " LEVEL_NAME "}");
    line_integer(out, "FragLimit", (int)rules->frag_limit);
    line_integer(out, "TimeLimit", (int)((rules->seconds + 59) / 60));
    line_fixed(out, "{WeaponStay False} {GamePaused False} {BotsPaused False}");
    line_end(out);
    line_whole(out, "SMUT");
    line_whole(out, "MUT {Id " LEVEL_NAME ".DMMutator} {Name DMMutator}");
    if (rules->has_explosive_ammo)
        line_whole(out, "MUT {Id " LEVEL_NAME ".MutExplosiveAmmo} {Name MutExplosiveAmmo}");
    line_whole(out, "EMUT");
}

static void add_weapon_facts(struct buffer *out, const struct item_type *item_type)
{
    const struct weapon *const weapon = &weapons[item_type->weapon];

    line_text(out, "InventoryType", weapon->class);
    line_fixed(out, "{Melee False} {UsesAltAmmo False} {PriAmmoPerFire 1}");
    line_flag(out, "Sniping", item_type->weapon == LIGHTNING_GUN);
    line_number(out, "PriFireRate", (double)weapon->reload_ticks / TICKS_PER_SECOND);
    line_text(out, "PriAmmoType", weapon->ammo_class);
    line_integer(out, "PriInitialAmount", item_type->amount);
    line_integer(out, "PriMaxAmount", weapon->most_ammo);
    line_text(out, "PriDamageType", weapon->damage_type);
    line_text(out, "PriProjType", weapon->projectile_class ? weapon->projectile_class : "None");
}

static void send_item_class(const struct rules *rules, struct buffer *out,
                            const struct item_type *item_type)
{
    static const char *const categories[] = {
        [CATEGORY_WEAPON] = "Weapon",         [CATEGORY_AMMO] = "Ammo",
        [CATEGORY_HEALTH] = "Health",         [CATEGORY_SHIELD] = "Shield",
        [CATEGORY_ADRENALINE] = "Adrenaline",
    };

    line_start(out, "ITC");
    line_text(out, "PickupType", item_type_class(item_type, rules->has_explosive_ammo));
    line_text(out, "ItemCategory", categories[item_type->category]);
    if (item_type->category == CATEGORY_WEAPON) {
        add_weapon_facts(out, item_type);
    } else {
        line_text(out, "InventoryType",
                  item_type->category == CATEGORY_AMMO ? weapons[item_type->weapon].ammo_class
                                                       : "None");
        line_integer(out, "Amount", item_type->amount);
    }
    line_end(out);
}

static void send_node(const struct world *world, struct buffer *out, size_t index)
{
    const struct node *const node = &world->graph.nodes[index];
    const struct pickup *const pickup = &world->pickups[index];

    line_start(out, "NAV");
    line_text(out, "Id", node->id);
    line_vector(out, "Location", node->location);
    line_fixed(out, "{Visible False}");
    if (node->mark == 'P')
        line_fixed(out, "{PlayerStart True} {TeamNumber 0}");
    if (pickup->item_type != NULL) {
        line_fixed(out, "{InvSpot True}");
        line_text(out, "Item", pickup->id);
        line_text(out, "ItemClass", pickup->class);
        line_flag(out, "ItemSpawned", pickup_is_there(world, pickup));
    }
    line_end(out);
}

static void send_links(const struct graph *graph, struct buffer *out, size_t from)
{
    line_whole(out, "SNGP");
    for (size_t to = 0; to < graph->count; to++) {
        if (graph->links[from][to] == PASSAGE_NONE)
            continue;
        line_start(out, "INGP");
        line_text(out, "Id", graph->nodes[to].id);
        line_integer(out, "Flags",
                     REACH_WALK | (graph->links[from][to] == PASSAGE_JUMP ? REACH_JUMP : 0));
        line_fixed(out, "{CollisionR 72} {CollisionH 100}");
        line_end(out);
    }
    line_whole(out, "ENGP");
}

void handshake_send_graph(const struct world *world, struct buffer *out)
{
    line_whole(out, "SNAV");
    for (size_t i = 0; i < world->graph.count; i++) {
        send_node(world, out, i);
        send_links(&world->graph, out, i);
    }
    line_whole(out, "ENAV");
}

void handshake_send_items(const struct world *world, struct buffer *out)
{
    line_whole(out, "SINV");
    for (size_t i = 0; i < world->graph.count; i++) {
        const struct pickup *const pickup = &world->pickups[i];

        if (pickup->item_type == NULL)
            continue;
        vision_start_item(out, pickup);
        line_fixed(out, "{Visible False}");
        line_text(out, "NavPointId", pickup->node->id);
        line_end(out);
    }
    line_whole(out, "EINV");
}

static void send_players(const struct world *world, struct buffer *out)
{
    line_whole(out, "SPLR");
    for (size_t i = 0; i < world->player_count; i++) {
        const struct player *const player = &world->players[i];

        if (player->client.stage != STAGE_ACTIVE)
            continue;
        line_start(out, "PLR");
        line_text(out, "Id", player->id);
        line_text(out, "Name", player->name);
        line_fixed(out, "{Team 255} {Spectator False}");
        line_end(out);
    }
    line_whole(out, "EPLR");
}

void handshake_start(const struct world *world, struct buffer *out)
{
    line_whole(out, "SHS");
    send_game(&world->rules, out);
    line_whole(out, "SITC");
    for (size_t i = 0; i < ITEM_TYPE_COUNT; i++)
        send_item_class(&world->rules, out, &item_types[i]);
    line_whole(out, "EITC");
    handshake_send_graph(world, out);
    line_whole(out, "SMOV");
    line_whole(out, "EMOV");
    handshake_send_items(world, out);
}

void handshake_send_to_bot(const struct world *world, struct buffer *out)
{
    handshake_start(world, out);
    send_players(world, out);
    line_whole(out, "EHS");
}

void handshake_send_settings(const struct player *player, struct buffer *out)
{
    buffer_printf(out, "CONFCH {Id %s_CONFCH} {RotationRate 0,%d,0}", player->id, TURN_RATE);
    line_text(out, "BotId", player->id);
    line_text(out, "Name", player->name);
    line_number(out, "VisionTime", (double)TICKS_PER_BATCH / TICKS_PER_SECOND);
    line_integer(out, "LocUpdateMultiplier", TICKS_PER_BATCH);
    line_number(out, "VisionFOV", VIEW_DEGREES);
    line_flag(out, "Invulnerable", player->is_invulnerable);
    line_fixed(out, "{SpeedMultiplier 1.00} {ManualSpawn False} {AutoTrace False} "
                    "{AutoPickupOff False} {SynchronousOff False} "
                    "{SyncNavpoints True}");
    line_end(out);
}

void handshake_send_abilities(const struct player *player, struct buffer *out)
{
    line_start(out, "INITED");
    line_text(out, "BotId", player->id);
    line_number(out, "GroundSpeed", GROUND_SPEED);
    line_number(out, "AirSpeed", GROUND_SPEED);
    line_number(out, "AccelRate", ACCELERATION);
    line_number(out, "JumpZ", JUMP_SPEED);
    line_fixed(out, "{HealthStart 100} {HealthFull 100} {HealthMax 199} {AdrenalineStart 0} "
                    "{AdrenalineMax 100} {ShieldStrengthStart 0} {ShieldStrengthMax 50} "
                    "{MaxMultiJump 0} {DamageScaling 1.00} {AirControl 1.00}");
    line_end(out);
}
