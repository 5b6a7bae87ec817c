#include "examples/bot/memory.h"

static struct label label_in(struct span line, const char *name)
{
    struct label label;

    span_copy(message_value(line, span_of(name)), label.text, sizeof label.text);
    return label;
}

static struct vector location_in(struct span line)
{
    struct vector location = {0};

    value_vector(message_value(line, SPAN("Location")), &location);
    return location;
}

static struct thing thing_in(struct span line)
{
    return (struct thing){label_in(line, "Id"), location_in(line)};
}

static void note_item(struct memory *memory, struct span line)
{
    const struct game_class *const type =
        names_class(&memory->names, message_value(line, SPAN("Type")));

    if (type != NULL && type->explosive != NULL)
        ARRAY_PUSH(&memory->explosives, thing_in(line));
}

static void note_batch(struct memory *memory, struct span line)
{
    message_find_number(line, SPAN("Time"), &memory->time);
    memory->enemy = (struct thing){0};
    memory->explosives.count = 0;
}

static void note_self(struct memory *memory, struct span line)
{
    memory->location = location_in(line);
    memory->weapon = label_in(line, "Weapon");
    message_find_number(line, SPAN("Team"), &memory->team);
    message_find_number(line, SPAN("Health"), &memory->health);
    message_find_number(line, SPAN("PrimaryAmmo"), &memory->ammo);
}

static void note_player(struct memory *memory, struct span line)
{
    const struct thing player = thing_in(line);
    const double team = value_number(message_value(line, SPAN("Team")));

    if (team != NO_TEAM && team == memory->team)
        return;
    if (!label_is_set(&memory->enemy.id) ||
        flat_distance(memory->location, player.location) <
            flat_distance(memory->location, memory->enemy.location))
        memory->enemy = player;
}

static void note_pickup(struct memory *memory, struct span line)
{
    const struct game_class *const type =
        names_class(&memory->names, message_value(line, SPAN("Type")));

    if (level_category(memory->level, type) == CATEGORY_WEAPON &&
        weapon_tier(type->weapon) != TIER_TOOL)
        ARRAY_PUSH(&memory->weapons, label_in(line, "InventoryId"));
}

/* The server names the attacker only if the bot can see it. */
static void note_damage(struct memory *memory, struct span line)
{
    if (value_is_none(message_value(line, SPAN("Instigator"))) &&
        !value_is_true(message_value(line, SPAN("CausedByWorld"))))
        memory->was_ambushed = true;
}

static void note_waypoint(struct memory *memory, struct span line)
{
    const char *const id = names_id(&memory->names, message_value(line, SPAN("RouteId")));

    if (memory->path_size < LONGEST_PATH)
        memory->path[memory->path_size++] =
            (struct waypoint){location_in(line), level_find_point(memory->level, id)};
}

void memory_begin(struct memory *memory)
{
    *memory = (struct memory){
        .pool.lock = PTHREAD_MUTEX_INITIALIZER, .names.pool = &memory->pool, .level = level_new()};
    memory->level_reader = level_reader_begin(memory->level, &memory->names);
}

void memory_note(struct memory *memory, enum message_type type, struct span line)
{
    if (memory->graph == NULL) {
        level_read_line(&memory->level_reader, type, line);
        if (type == GB_EHS || type == GB_INITED)
            memory->graph = graph_make(memory->level);
        return;
    }
    switch (type) {
    case GB_INV:
        note_item(memory, line);
        break;
    case GB_BEG:
        note_batch(memory, line);
        break;
    case GB_SLF:
        note_self(memory, line);
        break;
    case GB_PLR:
        note_player(memory, line);
        break;
    case GB_IPK:
        note_pickup(memory, line);
        break;
    case GB_DAM:
        note_damage(memory, line);
        break;
    case GB_SPW:
        memory->weapons.count = 0;
        memory->was_ambushed = false;
        memory->path_size = 0;
        break;
    case GB_SPTH:
        memory->path_size = 0;
        break;
    case GB_IPTH:
        note_waypoint(memory, line);
        break;
    default:
        break;
    }
}

void memory_free(struct memory *memory)
{
    if (memory->graph != NULL)
        graph_free(memory->graph);
    level_free(memory->level);
    names_free(&memory->names);
    name_pool_free(&memory->pool);
    free(memory->explosives.items);
    free(memory->weapons.items);
}
