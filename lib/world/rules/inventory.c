#include "lib/world/rules/inventory.h"

/* To put a weapon away, and again to bring the next one up. */
static const double SWAP_SECONDS = 0.33;

enum { TICKS_FOR_A_SHIELD_CHARGE = 4 };

static size_t ammo_slot(enum weapon_kind weapon, enum trigger mode)
{
    return mode == TRIGGER_SECONDARY && weapons[weapon].ammo[1].class_name != NULL;
}

int inventory_ammo(const struct inventory *inventory, enum weapon_kind weapon, enum trigger mode)
{
    return inventory->ammo[weapon][ammo_slot(weapon, mode)];
}

void inventory_spend(struct inventory *inventory, enum trigger mode, int rounds)
{
    int *const ammo = &inventory->ammo[inventory->in_hand][ammo_slot(inventory->in_hand, mode)];

    *ammo = *ammo > rounds ? *ammo - rounds : 0;
}

bool inventory_has_ammo(const struct inventory *inventory, enum weapon_kind weapon)
{
    for (enum trigger mode = 0; mode < TRIGGER_OFF; mode++) {
        const struct fire_mode *const fire = &weapons[weapon].modes[mode];

        if (fire->kind != FIRE_ZOOM &&
            inventory_ammo(inventory, weapon, mode) >= fire->ammo_per_shot)
            return true;
    }
    return false;
}

void inventory_add_ammo(struct inventory *inventory, enum weapon_kind weapon, const int *amounts)
{
    for (size_t i = 0; i < FIRE_MODE_COUNT; i++)
        inventory->ammo[weapon][i] =
            (int)lesser(inventory->ammo[weapon][i] + amounts[i], weapons[weapon].ammo[i].most);
}

void inventory_add_weapon(struct world *world, struct player *player, enum weapon_kind weapon)
{
    if (!player->body.inventory.has[weapon])
        world_add_event(world, (struct event){EVENT_GOT_WEAPON, player, .weapon = weapon});
    player->body.inventory.has[weapon] = true;
}

static void draw(struct world *world, struct player *player, enum weapon_kind weapon)
{
    struct inventory *const inventory = &player->body.inventory;

    inventory->in_hand = inventory->wanted = weapon;
    inventory->ready_at = world->time + SWAP_SECONDS;
    inventory->charging_since = -1;
    world_add_event(world, (struct event){EVENT_DREW_WEAPON, player, .weapon = weapon});
}

static void hand_out(struct world *world, struct player *player, enum weapon_kind weapon)
{
    const struct placed_item item = {
        .serial = ++world->last_serial,
        .class_name = weapons[weapon].pickup_class,
        .category = CATEGORY_WEAPON,
        .weapon = weapon,
        .amounts = {weapons[weapon].ammo[0].at_first, weapons[weapon].ammo[1].at_first},
        .place = player->body.place};

    inventory_add_weapon(world, player, weapon);
    inventory_add_ammo(&player->body.inventory, weapon, item.amounts);
    world_add_event(world, (struct event){EVENT_PICKED_UP, player, .item = item});
}

void inventory_hand_out(struct world *world, struct player *player)
{
    hand_out(world, player, ASSAULT_RIFLE);
    hand_out(world, player, SHIELD_GUN);
    if (world->rules.type == GAME_CAPTURE_THE_FLAG)
        hand_out(world, player, TRANSLOCATOR);
    draw(world, player, ASSAULT_RIFLE);
}

enum weapon_kind inventory_best_weapon(const struct inventory *inventory)
{
    enum weapon_kind best = SHIELD_GUN;

    for (enum weapon_kind each = 0; each < WEAPON_COUNT; each++)
        if (inventory->has[each] && weapons[each].rating > weapons[best].rating &&
            inventory_has_ammo(inventory, each))
            best = each;
    return best;
}

bool inventory_select(const struct world *world, struct player *player, enum weapon_kind weapon)
{
    struct inventory *const inventory = &player->body.inventory;

    if (!inventory->has[weapon])
        return false;
    player->orders.trigger = TRIGGER_OFF;
    inventory->charging_since = -1;
    if (inventory->wanted == inventory->in_hand)
        inventory->swap_at = world->time + SWAP_SECONDS;
    inventory->wanted = weapon;
    return weapon != inventory->in_hand;
}

void inventory_lose_weapon(struct world *world, struct player *player)
{
    struct inventory *const inventory = &player->body.inventory;

    inventory->has[inventory->in_hand] = false;
    memset(inventory->ammo[inventory->in_hand], 0, sizeof inventory->ammo[0]);
    player->orders.trigger = TRIGGER_OFF;
    draw(world, player, inventory_best_weapon(inventory));
}

void inventory_tick(struct world *world, struct player *player)
{
    struct inventory *const inventory = &player->body.inventory;

    if (inventory->wanted != inventory->in_hand) {
        if (world_has_reached(world, inventory->swap_at))
            draw(world, player, inventory->wanted);
    } else if (!inventory_has_ammo(inventory, inventory->in_hand)) {
        inventory_select(world, player, inventory_best_weapon(inventory));
    }
    if (world->tick % TICKS_FOR_A_SHIELD_CHARGE == 0)
        inventory_add_ammo(inventory, SHIELD_GUN, (const int[]){1, 0});
}
