/* Reads the lines that describe the level: its rules, points, links and items. */
#include "analyze/read/handlers.h"

/* Far more than any game has. Further ones are left out. */
enum { MOST_MUTATORS = 64 };

bool read_game_info(struct fact_reader *reader)
{
    enum { LEVEL, GAME_TYPE, FRAG_LIMIT, TEAM_GOAL, TIME_LIMIT, BOTS_PAUSED };
    FIELDS(field, reader, SPAN("Level"), SPAN("Gametype"), SPAN("FragLimit"), SPAN("GoalTeamScore"),
           SPAN("TimeLimit"), SPAN("BotsPaused"));
    const bool is_team_game = field[TEAM_GOAL].data != NULL;
    const char *const map = names_id(reader->names, field[LEVEL]);

    /* USARSim also answers queries with NFO. */
    if (map == NULL)
        return true;
    if (reader->level->map != NULL && reader->level->map != map)
        reader_next_level(reader);
    if (!reader->has_greeting && reader->facts->lines == 0)
        reader->facts->dialect_hints |= HINT_NO_GREETING;
    reader->level->map = map;
    reader->level->game_type = names_id(reader->names, field[GAME_TYPE]);
    reader->level->goal = fmax(0, field_integer(field[is_team_game ? TEAM_GOAL : FRAG_LIMIT]));
    reader->level->seconds_left = is_team_game ? fmax(0, field_integer(field[TIME_LIMIT])) : 0;
    reader->level->told_us = reader->line.time_us;
    /* A bot that joins during a pause learns of the pause only here. */
    reader->is_paused |= value_is_true(field[BOTS_PAUSED]);
    if (span_contains_nocase(field[GAME_TYPE], SPAN("Domination")))
        reader->level->has_domination = true;
    return true;
}

bool read_mutator(struct fact_reader *reader)
{
    struct level *const level = reader->level;
    FIELDS(field, reader, SPAN("Name"), SPAN("Id"));
    const char *const name = names_id(reader->names, field[0].data ? field[0] : field[1]);

    for (size_t i = 0; i < level->mutators.count; i++)
        if (level->mutators.items[i] == name)
            return true;
    if (name != NULL && level->mutators.count < MOST_MUTATORS)
        ARRAY_PUSH(&level->mutators, name);
    return name != NULL;
}

bool read_item_category(struct fact_reader *reader)
{
    enum { PICKUP_TYPE, CATEGORY };
    FIELDS(field, reader, SPAN("PickupType"), SPAN("ItemCategory"));
    const struct game_class *const type = names_class(reader->names, field[PICKUP_TYPE]);
    const enum category category = category_from(field[CATEGORY]);

    if (type != NULL && category != CATEGORY_OTHER)
        lookup_add(&reader->level->categories, key_of(type), category);
    return true;
}

static size_t add_item(struct fact_reader *reader, struct span id, struct span type,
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

static bool add_point(struct fact_reader *reader)
{
    enum { ID, LOCATION, TELEPORTER, ITEM, ITEM_CLASS, DOM_POINT, LIFT };
    FIELDS(field, reader, SPAN("Id"), SPAN("Location"), SPAN("Teleporter"), SPAN("Item"),
           SPAN("ItemClass"), SPAN("DomPoint"), SPAN("LiftCenter"));
    struct level *const level = reader->level;
    const char *const id = names_id(reader->names, field[ID]);
    const struct vector place = place_from(field[LOCATION]);

    reader->linking_point = NO_INDEX;
    if (id == NULL || !vector_is_known(place))
        return id != NULL && field[LOCATION].data == NULL;
    reader->linking_point = level_add_point(level, id, place, value_is_true(field[TELEPORTER]));
    if (reader->linking_point == NO_INDEX)
        return true;
    level->points.items[reader->linking_point].item =
        add_item(reader, field[ITEM], field[ITEM_CLASS], place);
    level->points.items[reader->linking_point].is_lift = value_is_true(field[LIFT]);
    level->has_domination |= value_is_true(field[DOM_POINT]);
    return true;
}

/* The original Gamebots has no handshake: its points become known as they come into view. */
bool read_nav_point(struct fact_reader *reader)
{
    if (reader->is_in_batch && !(reader->facts->dialect_hints & HINT_NO_GREETING))
        return read_nav_point_in_view(reader);
    return add_point(reader);
}

bool read_nav_link(struct fact_reader *reader)
{
    struct level *const level = reader->level;
    enum { ID, FLAGS, JUMP, DOUBLE_JUMP };
    FIELDS(field, reader, SPAN("Id"), SPAN("Flags"), SPAN("NeededJump"), SPAN("ForceDoubleJump"));
    const struct link_end end = {
        names_id(reader->names, field[ID]), (int)fmax(0, field_integer(field[FLAGS])),
        vector_length(place_from(field[JUMP])) > 0, value_is_true(field[DOUBLE_JUMP]), false};

    if (end.id != NULL && reader->linking_point == level->points.count - 1 &&
        level->points.count > 0)
        level_add_link(level, end);
    return end.id != NULL;
}

bool read_item(struct fact_reader *reader)
{
    if (reader->is_in_batch)
        return true;
    enum { ID, TYPE, LOCATION, DROPPED };
    FIELDS(field, reader, SPAN("Id"), SPAN("Type"), SPAN("Location"), SPAN("Dropped"));
    if (!value_is_true(field[DROPPED]))
        add_item(reader, field[ID], field[TYPE], place_from(field[LOCATION]));
    return true;
}
