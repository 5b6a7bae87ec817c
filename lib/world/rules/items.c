#include "lib/world/rules/items.h"

#include "lib/world/rules/inventory.h"
#include "lib/world/rules/score.h"

/* In seconds. */
enum { USUAL_RESPAWN = 30, SUPER_WEAPON_RESPAWN = 120, LATE_START = 30, TIME_TO_LIE = 16 };
enum { DOUBLE_DAMAGE_TIME = 30, THROWER_WAIT = 1 };

enum { WEAPON_RADIUS = 36, AMMO_RADIUS = 22, ITEM_HALF_HEIGHT = 30, MOST_DROPPED = 256 };

static bool is_super_weapon(const struct placed_item *item)
{
    return item->category == CATEGORY_WEAPON && weapons[item->weapon].is_super;
}

struct placed_item items_describe(const struct game_class *type, struct vector place)
{
    struct placed_item item = {.class_name = type->name,
                               .weapon = NO_WEAPON,
                               .supply = class_supply(type),
                               .place = place};

    if (item.supply != NULL) {
        item.category = item.supply->category;
        item.amounts[0] = item.supply->amount;
    } else if (type->category == CATEGORY_WEAPON || type->category == CATEGORY_AMMO) {
        if (type->weapon_kind == NO_WEAPON || weapons[type->weapon_kind].class_name == NULL) {
            item.back_at = INFINITY;
            return item;
        }
        item.category = type->category;
        item.weapon = type->weapon_kind;
        item.explosive = type->explosive;
        for (size_t i = 0; i < FIRE_MODE_COUNT; i++) {
            const struct ammo_type *const ammo = &weapons[item.weapon].ammo[i];

            item.amounts[i] = type->category == CATEGORY_WEAPON ? ammo->at_first : ammo->in_a_box;
        }
    }
    return item;
}

void items_reset(struct world *world)
{
    const struct level *const level = world->map->level;

    world->items.count = 0;
    for (size_t i = 0; i < level->items.count; i++) {
        struct placed_item item =
            items_describe(level->items.items[i].type, level->items.items[i].place);

        item.id = level->items.items[i].id;
        if (is_super_weapon(&item) || (item.supply != NULL && item.supply->comes_late))
            item.back_at = world->time + LATE_START;
        ARRAY_PUSH(&world->items, item);
    }
}

double items_respawn_time(const struct placed_item *item)
{
    if (item->is_dropped)
        return INFINITY;
    if (item->supply != NULL)
        return item->supply->respawn_time;
    return is_super_weapon(item) ? SUPER_WEAPON_RESPAWN : USUAL_RESPAWN;
}

bool items_is_touched(const struct placed_item *item, const struct player *player)
{
    const double usual = item->category == CATEGORY_AMMO ? AMMO_RADIUS : WEAPON_RADIUS;

    return vector_is_near(item->place, player->body.place,
                          BODY_RADIUS + (item->supply ? item->supply->radius : usual),
                          BODY_HALF_HEIGHT + ITEM_HALF_HEIGHT);
}

bool items_stays(const struct world *world, const struct placed_item *item)
{
    return item->category == CATEGORY_WEAPON && world->rules.has_weapon_stay && !item->is_dropped &&
           !is_super_weapon(item);
}

/* Small shields together give at most what one gives. */
static double armour_gain(const struct placed_item *item, const struct body *body)
{
    const bool is_small = item->supply == &supplies[SMALL_SHIELD];

    return lesser(item->supply->amount - (is_small ? body->small_armour : 0),
                  item->supply->limit - body->armour);
}

bool items_is_useful(const struct world *world, const struct placed_item *item,
                     const struct player *player)
{
    const struct inventory *const inventory = &player->body.inventory;

    switch (item->category) {
    case CATEGORY_WEAPON:
        return !inventory->has[item->weapon] || !items_stays(world, item);
    case CATEGORY_AMMO:
        return inventory->ammo[item->weapon][0] < weapons[item->weapon].ammo[0].most;
    case CATEGORY_HEALTH:
        return player->body.health < item->supply->limit;
    case CATEGORY_ARMOUR:
        return armour_gain(item, &player->body) > 0;
    default:
        return true;
    }
}

void items_give(struct world *world, const struct placed_item *item, struct player *player)
{
    struct body *const body = &player->body;

    if (item->category == CATEGORY_WEAPON)
        inventory_add_weapon(world, player, item->weapon);
    if (item->weapon != NO_WEAPON) {
        inventory_add_ammo(&body->inventory, item->weapon, item->amounts);
    } else if (item->category == CATEGORY_HEALTH) {
        body->health += (int)clamp(item->supply->limit - body->health, 0, item->supply->amount);
    } else if (item->category == CATEGORY_ARMOUR) {
        body->armour += armour_gain(item, body);
        if (item->supply == &supplies[SMALL_SHIELD])
            body->small_armour = item->supply->amount;
    } else if (item->category == CATEGORY_ADRENALINE) {
        score_adrenaline(player, item->supply->amount);
    } else if (item->category == CATEGORY_POWER_UP) {
        body->double_damage_until = world->time + DOUBLE_DAMAGE_TIME;
    }
    world_add_event(world, (struct event){EVENT_PICKED_UP, player, .item = *item});
}

/* Without team-mates to spare them for, vials, kegs and shields are taken just to deny them. */
static bool can_be_wasted(const struct world *world, const struct placed_item *item)
{
    return world->rules.type == GAME_DEATHMATCH && item->weapon == NO_WEAPON &&
           item->supply != &supplies[HEALTH_PACK];
}

void items_take(struct world *world, struct placed_item *item, struct player *player)
{
    if (!item_is_there(world, item) ||
        !(can_be_wasted(world, item) || items_is_useful(world, item, player)))
        return;
    if (item->thrower == player && world->time < item->gone_at - TIME_TO_LIE + THROWER_WAIT)
        return;
    items_give(world, item, player);
    if (!items_stays(world, item))
        item->back_at = world->time + items_respawn_time(item);
}

void items_touch(struct world *world, struct player *player)
{
    if (player->abilities.picks_up_manually)
        return;
    for (size_t i = 0; i < world->items.count; i++) {
        struct placed_item *const item = &world->items.items[i];

        /* The first test is only for speed. */
        if (fabs(item->place.x - player->body.place.x) < 100 && items_is_touched(item, player))
            items_take(world, item, player);
    }
}

void items_add_dropped(struct world *world, struct placed_item item)
{
    item.is_dropped = true;
    item.gone_at = world->time + TIME_TO_LIE;
    if (world->items.count < world->map->level->items.count + MOST_DROPPED)
        ARRAY_PUSH(&world->items, item);
}

bool items_drop_weapon(struct world *world, const struct player *player, struct vector place)
{
    const struct inventory *const inventory = &player->body.inventory;
    const enum weapon_kind weapon = inventory->in_hand;
    const struct floor_query query = {place, STEP_HEIGHT, 0, NOWHERE, NULL};
    const struct footing footing = floor_find(&world->map->floor, &query);

    if (weapon == SHIELD_GUN || weapon == TRANSLOCATOR || !inventory_has_ammo(inventory, weapon))
        return false;
    items_add_dropped(
        world,
        (struct placed_item){.serial = ++world->last_serial,
                             .class_name = weapons[weapon].pickup_class,
                             .category = CATEGORY_WEAPON,
                             .weapon = weapon,
                             .amounts = {inventory->ammo[weapon][0], inventory->ammo[weapon][1]},
                             .place = {place.x, place.y, footing.patch ? footing.height : place.z},
                             .thrower = player});
    return true;
}

void items_tick(struct world *world)
{
    for (size_t i = world->items.count; i-- > world->map->level->items.count;)
        if (world_has_reached(world, world->items.items[i].gone_at) ||
            !item_is_there(world, &world->items.items[i]))
            ARRAY_REMOVE(&world->items, i, 1);
}
