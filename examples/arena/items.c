#include "examples/arena/items.h"

#include "lib/protocol/line_writer.h"

enum { PICKUP_REACH = 70, TICKS_GONE = 20 * TICKS_PER_SECOND };

void items_place(struct world *world)
{
    for (size_t i = 0; i < world->graph.count; i++) {
        struct pickup *const pickup = &world->pickups[i];

        pickup->node = &world->graph.nodes[i];
        pickup->item_type = item_type_for_mark(pickup->node->mark);
        if (pickup->item_type == NULL)
            continue;
        pickup->class = item_type_class(pickup->item_type, world->rules.has_explosive_ammo);
        snprintf(pickup->id, sizeof pickup->id, LEVEL_NAME "%s%zu", strchr(pickup->class, '.'), i);
    }
}

void items_remove(const struct world *world, struct pickup *pickup)
{
    pickup->respawn_tick = world->tick + TICKS_GONE;
}

/* False if the stock was at its limit already. */
static bool top_up(int *stock, int amount, int limit)
{
    if (*stock >= limit)
        return false;
    *stock = *stock + amount < limit ? *stock + amount : limit;
    return true;
}

static bool grant_weapon(struct player *player, const struct item_type *item_type)
{
    if (player->body.has_weapon[item_type->weapon])
        return false;
    player->body.has_weapon[item_type->weapon] = true;
    line_start(&player->client.outbox, "AIN");
    line_text(&player->client.outbox, "Id", weapons[item_type->weapon].id);
    line_text(&player->client.outbox, "Type", weapons[item_type->weapon].class);
    line_text(&player->client.outbox, "PickupType", item_type->class);
    line_end(&player->client.outbox);
    return true;
}

/* False if the player has no use for the item. */
static bool grant(struct player *player, const struct item_type *item_type)
{
    struct body *const body = &player->body;

    if (item_type->category == CATEGORY_HEALTH)
        return top_up(&body->health, item_type->amount, item_type->limit);
    if (item_type->category == CATEGORY_SHIELD)
        return top_up(&body->armour, item_type->amount, item_type->limit);
    if (item_type->category == CATEGORY_ADRENALINE)
        return top_up(&body->adrenaline, item_type->amount, item_type->limit);
    const bool is_new = item_type->category == CATEGORY_WEAPON && grant_weapon(player, item_type);
    return top_up(&body->ammo[item_type->weapon], item_type->amount,
                  weapons[item_type->weapon].most_ammo) ||
           is_new;
}

static void send_pickup(struct buffer *out, const struct pickup *pickup, struct vector location)
{
    const struct item_type *const item_type = pickup->item_type;

    line_start(out, "IPK");
    line_text(out, "Id", pickup->id);
    if (item_type->category == CATEGORY_WEAPON)
        line_text(out, "InventoryId", weapons[item_type->weapon].id);
    line_vector(out, "Location", location);
    line_integer(out, "Amount", item_type->amount);
    line_text(out, "Type", pickup->class);
    line_fixed(out, "{AmountSec 0} {Dropped False}");
    line_end(out);
}

void items_collect(struct world *world, struct player *player)
{
    for (size_t i = 0; i < world->graph.count; i++) {
        struct pickup *const pickup = &world->pickups[i];

        if (pickup_is_there(world, pickup) &&
            flat_distance(player->body.location, pickup->node->location) < PICKUP_REACH &&
            grant(player, pickup->item_type)) {
            items_remove(world, pickup);
            send_pickup(&player->client.outbox, pickup, pickup->node->location);
        }
    }
}

/* The game reports this weapon as a pickup too, with an id that is nowhere on the level. */
void items_equip(struct player *player)
{
    const struct pickup handout = {
        .id = LEVEL_NAME ".AssaultRiflePickup",
        .item_type = &item_types[0],
        .class = item_types[0].class,
    };

    grant(player, handout.item_type);
    send_pickup(&player->client.outbox, &handout, player->body.location);
    items_select_weapon(player, handout.item_type->weapon);
}

void items_select_weapon(struct player *player, enum weapon_kind kind)
{
    if (!player->body.has_weapon[kind])
        return;
    player->body.weapon = kind;
    line_start(&player->client.outbox, "CWP");
    line_text(&player->client.outbox, "Id", weapons[kind].id);
    line_text(&player->client.outbox, "Type", weapons[kind].class);
    line_integer(&player->client.outbox, "PrimaryAmmo", player->body.ammo[kind]);
    line_integer(&player->client.outbox, "SecondaryAmmo", 0);
    line_end(&player->client.outbox);
}
