#include "examples/arena/items.h"

#include "examples/arena/line.h"

enum { PICKUP_REACH = 70, TICKS_GONE = 20 * TICKS_PER_SECOND };

void items_place(struct world *world)
{
    for (size_t i = 0; i < world->graph.count; i++) {
        struct pickup *const pickup = &world->pickups[i];

        pickup->node = &world->graph.nodes[i];
        pickup->goods = goods_marked(pickup->node->mark);
        if (pickup->goods == NULL)
            continue;
        pickup->class = goods_class(pickup->goods, world->rules.has_explosive_ammo);
        snprintf(pickup->id, sizeof pickup->id, LEVEL_NAME "%s%zu", strchr(pickup->class, '.'), i);
    }
}

void items_remove(const struct world *world, struct pickup *pickup)
{
    pickup->returns = world->tick + TICKS_GONE;
}

/* False if the stock was at its limit already. */
static bool top_up(int *stock, int amount, int limit)
{
    if (*stock >= limit)
        return false;
    *stock = *stock + amount < limit ? *stock + amount : limit;
    return true;
}

static bool grant_weapon(struct player *player, const struct goods *goods)
{
    if (player->body.has_weapon[goods->weapon])
        return false;
    player->body.has_weapon[goods->weapon] = true;
    line_start(&player->outbox, "AIN");
    line_text(&player->outbox, "Id", weapons[goods->weapon].id);
    line_text(&player->outbox, "Type", weapons[goods->weapon].class);
    line_text(&player->outbox, "PickupType", goods->class);
    line_end(&player->outbox);
    return true;
}

/* False if the player has no use for the goods. */
static bool grant(struct player *player, const struct goods *goods)
{
    struct body *const body = &player->body;

    if (goods->category == CATEGORY_HEALTH)
        return top_up(&body->health, goods->amount, goods->limit);
    if (goods->category == CATEGORY_SHIELD)
        return top_up(&body->armour, goods->amount, goods->limit);
    if (goods->category == CATEGORY_ADRENALINE)
        return top_up(&body->adrenaline, goods->amount, goods->limit);
    const bool is_new = goods->category == CATEGORY_WEAPON && grant_weapon(player, goods);
    return top_up(&body->ammo[goods->weapon], goods->amount, weapons[goods->weapon].most_ammo) ||
           is_new;
}

static void tell_of_pickup(struct buffer *out, const struct pickup *pickup, struct vector location)
{
    const struct goods *const goods = pickup->goods;

    line_start(out, "IPK");
    line_text(out, "Id", pickup->id);
    if (goods->category == CATEGORY_WEAPON)
        line_text(out, "InventoryId", weapons[goods->weapon].id);
    line_vector(out, "Location", location);
    line_integer(out, "Amount", goods->amount);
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
            grant(player, pickup->goods)) {
            items_remove(world, pickup);
            tell_of_pickup(&player->outbox, pickup, pickup->node->location);
        }
    }
}

/* The game reports this weapon as a pickup too, with an id that is nowhere on the level. */
void items_equip(struct player *player)
{
    const struct pickup handout = {
        .id = LEVEL_NAME ".AssaultRiflePickup",
        .goods = &all_goods[0],
        .class = all_goods[0].class,
    };

    grant(player, handout.goods);
    tell_of_pickup(&player->outbox, &handout, player->body.location);
    items_draw_weapon(player, handout.goods->weapon);
}

void items_draw_weapon(struct player *player, enum weapon_kind kind)
{
    if (!player->body.has_weapon[kind])
        return;
    player->body.weapon = kind;
    line_start(&player->outbox, "CWP");
    line_text(&player->outbox, "Id", weapons[kind].id);
    line_text(&player->outbox, "Type", weapons[kind].class);
    line_integer(&player->outbox, "PrimaryAmmo", player->body.ammo[kind]);
    line_integer(&player->outbox, "SecondaryAmmo", 0);
    line_end(&player->outbox);
}
