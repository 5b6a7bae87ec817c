#include "examples/bot/memory.h"

#include "examples/bot/geometry.h"

/* Empty if the line lacks the attribute. */
static struct span text_in(struct span line, const char *name)
{
    struct span value = SPAN("");

    message_find(line, span_of(name), &value);
    return value;
}

static struct label label_in(struct span line, const char *name)
{
    struct label label;

    span_copy(text_in(line, name), label.text, sizeof label.text);
    return label;
}

static struct vector location_in(struct span line)
{
    struct vector location = {0};

    value_vector(text_in(line, "Location"), &location);
    return location;
}

static struct thing thing_in(struct span line)
{
    return (struct thing){label_in(line, "Id"), location_in(line)};
}

static void note_item_class(struct memory *memory, struct span line)
{
    const struct span category = text_in(line, "ItemCategory");
    struct item_class class = {label_in(line, "PickupType"), USE_OTHER};

    if (span_equal_nocase(category, SPAN("Weapon")))
        class.use = USE_WEAPON;
    if (span_equal_nocase(category, SPAN("Health")))
        class.use = USE_HEALTH;
    ARRAY_PUSH(&memory->classes, class);
}

static enum item_use use_of_item(const struct memory *memory, struct span line)
{
    const struct span type = text_in(line, "Type");

    for (size_t i = 0; i < memory->classes.count; i++)
        if (span_equal_nocase(span_of(memory->classes.items[i].name.text), type))
            return memory->classes.items[i].use;
    return USE_OTHER;
}

static void note_item(struct memory *memory, struct span line)
{
    if (memory->is_listing_items)
        ARRAY_PUSH(&memory->items, (struct item){thing_in(line), use_of_item(memory, line), 0});
    else if (span_starts_with(text_in(line, "Type"), SPAN("ExplosiveAmmo.")))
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
    message_find_number(line, SPAN("Health"), &memory->health);
    message_find_number(line, SPAN("PrimaryAmmo"), &memory->ammo);
}

static void note_player(struct memory *memory, struct span line)
{
    const struct thing player = thing_in(line);

    if (!label_is_set(&memory->enemy.id) ||
        flat_distance(memory->location, player.location) <
            flat_distance(memory->location, memory->enemy.location))
        memory->enemy = player;
}

static void note_pickup(struct memory *memory, struct span line)
{
    if (use_of_item(memory, line) == USE_WEAPON)
        ARRAY_PUSH(&memory->weapons, label_in(line, "InventoryId"));
}

/* The server names the attacker only if the bot can see it. */
static void note_damage(struct memory *memory, struct span line)
{
    if (value_is_none(text_in(line, "Instigator")) &&
        !value_is_true(text_in(line, "CausedByWorld")))
        memory->was_ambushed = true;
}

void memory_note(struct memory *memory, enum message_type type, struct span line)
{
    switch (type) {
    case GB_ITC:
        note_item_class(memory, line);
        break;
    case GB_SINV:
    case GB_EINV:
        memory->is_listing_items = type == GB_SINV;
        break;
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
        if (memory->path_size < LONGEST_PATH)
            memory->path[memory->path_size++] = location_in(line);
        break;
    default:
        break;
    }
}

void memory_free(struct memory *memory)
{
    free(memory->classes.items);
    free(memory->items.items);
    free(memory->explosives.items);
    free(memory->weapons.items);
}
