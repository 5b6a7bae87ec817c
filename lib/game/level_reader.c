#include "lib/game/level_reader.h"

/* Far more than any game has. Further ones are left out. */
enum { MOST_MUTATORS = 64, MOST_MOVERS = 1024 };

/* Likewise, but a line that is left out for one of these counts as malformed. */
enum { MOST_POINTS = 50000, MOST_LINKS = 500000, MOST_ITEMS = 10000 };

/* The upward speed beyond which Pogamut does not try a link. */
enum { STRONGEST_JUMP = 680 };

/* 0 for a value that is missing or negative. */
static double amount_in(struct span value)
{
    return fmax(0, value_integer(value));
}

static bool read_game(struct level_reader *reader, struct span line)
{
    enum { LEVEL, GAME_TYPE, FRAG_LIMIT, TEAM_GOAL, TIME_LIMIT, WEAPON_STAY, RED_BASE, BLUE_BASE };
    MESSAGE_FIELDS(field, line, SPAN("Level"), SPAN("Gametype"), SPAN("FragLimit"),
                   SPAN("GoalTeamScore"), SPAN("TimeLimit"), SPAN("WeaponStay"),
                   SPAN("RedBaseLocation"), SPAN("BlueBaseLocation"));
    struct level *const level = reader->level;
    const bool is_team_game = field[TEAM_GOAL].data != NULL;

    /* USARSim also answers queries with NFO. */
    if (value_is_none(field[LEVEL]))
        return true;
    level->map = names_id(reader->names, field[LEVEL]);
    level->game_type = names_id(reader->names, field[GAME_TYPE]);
    level->goal = amount_in(field[is_team_game ? TEAM_GOAL : FRAG_LIMIT]);
    level->seconds_left = is_team_game ? amount_in(field[TIME_LIMIT]) : 0;
    level->minutes = is_team_game ? 0 : amount_in(field[TIME_LIMIT]);
    level->has_weapon_stay = value_is_true(field[WEAPON_STAY]);
    level->has_domination |= span_contains_nocase(field[GAME_TYPE], SPAN("Domination"));
    level->bases[0] = place_from(field[RED_BASE]);
    level->bases[1] = place_from(field[BLUE_BASE]);
    level->has_bases = vector_is_known(level->bases[0]) && vector_is_known(level->bases[1]);
    return true;
}

static bool read_mutator(struct level_reader *reader, struct span line)
{
    MESSAGE_FIELDS(field, line, SPAN("Name"), SPAN("Id"));
    struct level *const level = reader->level;
    const char *const name = names_id(reader->names, field[0].data ? field[0] : field[1]);

    for (size_t i = 0; i < level->mutators.count; i++)
        if (level->mutators.items[i] == name)
            return true;
    if (name != NULL && level->mutators.count < MOST_MUTATORS)
        ARRAY_PUSH(&level->mutators, name);
    return name != NULL;
}

static bool read_item_class(struct level_reader *reader, struct span line)
{
    enum { INVENTORY_TYPE, PICKUP_TYPE, CATEGORY, AMMO_PER_SHOT };
    MESSAGE_FIELDS(field, line, SPAN("InventoryType"), SPAN("PickupType"), SPAN("ItemCategory"),
                   SPAN("PriAmmoPerFire"), SPAN("SecAmmoPerFire"));
    const struct game_class *const pickup = names_class(reader->names, field[PICKUP_TYPE]);
    const struct game_class *const held = names_class(reader->names, field[INVENTORY_TYPE]);
    const enum category category = category_from(field[CATEGORY]);

    if (pickup != NULL && category != CATEGORY_OTHER)
        lookup_add(&reader->level->categories, key_of(pickup), category);
    for (size_t mode = 0; held != NULL && mode < FIRE_MODE_COUNT; mode++)
        if (amount_in(field[AMMO_PER_SHOT + mode]) >= 1)
            lookup_add(&reader->level->ammo_per_shot[mode], key_of(held->weapon),
                       (size_t)amount_in(field[AMMO_PER_SHOT + mode]));
    return true;
}

static size_t add_item(struct level_reader *reader, struct span id, struct span type,
                       struct vector place)
{
    struct level *const level = reader->level;
    const struct item item = {names_id(reader->names, id), names_class(reader->names, type), place};

    if (item.id == NULL || item.type == NULL || !vector_is_known(place))
        return NO_INDEX;
    const size_t index = lookup_add(&level->items_by_id, key_of(item.id), level->items.count);
    if (index >= level->items.count) {
        ARRAY_PUSH(&level->items, item);
        if (item.type->explosive != NULL)
            ARRAY_PUSH(&level->explosives, index);
    }
    /* An item's own line comes after its point's, and is the more exact. */
    level->items.items[index].place = place;
    return index;
}

static bool read_point(struct level_reader *reader, struct span line)
{
    enum { ID, PLACE, ITEM, ITEM_CLASS, START, TEAM, LIFT, EXIT, MOVER, PAD, TELEPORTER, DOM };
    MESSAGE_FIELDS(field, line, SPAN("Id"), SPAN("Location"), SPAN("Item"), SPAN("ItemClass"),
                   SPAN("PlayerStart"), SPAN("TeamNumber"), SPAN("LiftCenter"), SPAN("LiftExit"),
                   SPAN("Mover"), SPAN("JumpPad"), SPAN("Teleporter"), SPAN("DomPoint"));
    const char *const id =
        reader->level->points.count < MOST_POINTS ? names_id(reader->names, field[ID]) : NULL;
    const struct vector place = place_from(field[PLACE]);

    reader->takes_links = false;
    if (id == NULL || !vector_is_known(place))
        return id != NULL && field[PLACE].data == NULL;
    if (level_add_point(reader->level, id, place, value_is_true(field[TELEPORTER])) == NO_INDEX)
        return true;
    struct nav_point *const point = &ARRAY_LAST(&reader->level->points);
    point->item = add_item(reader, field[ITEM], field[ITEM_CLASS], place);
    point->is_start = value_is_true(field[START]);
    point->team = (int)amount_in(field[TEAM]);
    point->is_lift = value_is_true(field[LIFT]);
    point->is_lift_exit = value_is_true(field[EXIT]);
    point->mover = names_id(reader->names, field[MOVER]);
    point->is_jump_pad = value_is_true(field[PAD]);
    reader->level->has_domination |= value_is_true(field[DOM]);
    reader->takes_links = true;
    return true;
}

static bool read_link(struct level_reader *reader, struct span line)
{
    enum { ID, FLAGS, JUMP, DOUBLE_JUMP, TRANSLOCATOR_ONLY };
    MESSAGE_FIELDS(field, line, SPAN("Id"), SPAN("Flags"), SPAN("NeededJump"),
                   SPAN("ForceDoubleJump"), SPAN("OnlyTranslocator"));

    if (!reader->takes_links)
        return !value_is_none(field[ID]);
    if (reader->level->link_ends.count == MOST_LINKS)
        return false;
    const struct vector jump = place_from(field[JUMP]);
    const struct link_end end = {
        .id = names_id(reader->names, field[ID]),
        .flags = (int)amount_in(field[FLAGS]),
        .needs_jump = vector_length(jump) > 0,
        .needs_double_jump = value_is_true(field[DOUBLE_JUMP]),
        .needs_tool = jump.z > STRONGEST_JUMP ||
                      (vector_is_known(jump) && value_is_true(field[TRANSLOCATOR_ONLY])),
    };

    if (end.id != NULL)
        level_add_link(reader->level, end);
    return end.id != NULL;
}

static bool read_mover(struct level_reader *reader, struct span line)
{
    enum { ID, PLACE, REST_PLACE, TRAVEL, OPEN };
    MESSAGE_FIELDS(field, line, SPAN("Id"), SPAN("Location"), SPAN("BasePos"), SPAN("MoveTime"),
                   SPAN("OpenTime"));
    struct level *const level = reader->level;
    struct mover mover = {names_id(reader->names, field[ID]), place_from(field[PLACE]),
                          place_from(field[REST_PLACE]), fmax(0, value_number(field[TRAVEL])),
                          fmax(0, value_number(field[OPEN]))};

    if (!vector_is_known(mover.rest_place))
        mover.rest_place = mover.place;
    if (mover.id != NULL && vector_is_known(mover.place) && level->movers.count < MOST_MOVERS &&
        level_find_mover(level, mover.id) == NULL)
        ARRAY_PUSH(&level->movers, mover);
    return true;
}

static bool read_item(struct level_reader *reader, struct span line)
{
    enum { ID, TYPE, PLACE, DROPPED };
    MESSAGE_FIELDS(field, line, SPAN("Id"), SPAN("Type"), SPAN("Location"), SPAN("Dropped"));

    if (reader->level->items.count >= MOST_ITEMS)
        return false;
    if (!value_is_true(field[DROPPED]))
        add_item(reader, field[ID], field[TYPE], place_from(field[PLACE]));
    return true;
}

bool level_read_line(struct level_reader *reader, enum message_type type, struct span line)
{
    static bool (*const readers[GB_TYPE_COUNT])(struct level_reader *, struct span) = {
        [GB_NFO] = read_game,  [GB_MUT] = read_mutator, [GB_ITC] = read_item_class,
        [GB_NAV] = read_point, [GB_INGP] = read_link,   [GB_MOV] = read_mover,
        [GB_INV] = read_item,
    };

    return readers[type] == NULL || readers[type](reader, line);
}
