#include "analyze/read/states.h"

enum { MOST_WEAPONS = 64, LONGEST_ACTIVITY = 40 };

static struct owned_weapon *find_weapon(const struct fact_reader *reader, const char *weapon)
{
    for (size_t i = 0; i < reader->owned_weapons.count; i++)
        if (reader->owned_weapons.items[i].weapon == weapon)
            return &reader->owned_weapons.items[i];
    return NULL;
}

static struct owned_weapon *own_weapon(struct fact_reader *reader, const char *weapon)
{
    if (find_weapon(reader, weapon) == NULL && reader->owned_weapons.count < MOST_WEAPONS)
        ARRAY_PUSH(&reader->owned_weapons,
                   (struct owned_weapon){weapon, weapon_tier(weapon), false});
    return find_weapon(reader, weapon);
}

/* A weapon and its ammo have the same `weapon`. */
static void note_item(struct fact_reader *reader)
{
    const struct game_class *const type = reader_class(reader, ATTR_Type);
    const enum category category = level_category(reader->level, type);
    struct owned_weapon *owned = NULL;

    if (type != NULL && category == CATEGORY_WEAPON)
        owned = own_weapon(reader, type->weapon);
    else if (type != NULL && category == CATEGORY_AMMO)
        owned = find_weapon(reader, type->weapon);
    if (owned != NULL)
        owned->is_empty = false;
}

/* "Hunter [ITEM: Flak]" gives ITEM. */
static const char *activity_in_name(struct fact_reader *reader)
{
    const struct shape_value *const value = shape_find(reader->typed->shape, ATTR_Name);

    if (value == NULL || !span_contains(value->text, SPAN("[")))
        return NULL;
    struct span name = typed_text(reader->typed, ATTR_Name);
    struct span before;
    struct span inside;
    struct span word;

    if (!span_cut(&name, '[', &before) || before.size == 0)
        return NULL;
    span_cut(&name, ']', &inside);
    span_cut(&inside, ':', &word);
    return names_id(reader->names, span_head(word, LONGEST_ACTIVITY));
}

static const char *find_better_weapon(struct fact_reader *reader, const struct own_state *state)
{
    struct owned_weapon *const held = state->weapon ? own_weapon(reader, state->weapon) : NULL;

    if (held == NULL)
        return NULL;
    held->is_empty = state->ammo[0] <= 0;
    for (size_t i = 0; i < reader->owned_weapons.count; i++)
        if (reader->owned_weapons.items[i].tier > held->tier &&
            !reader->owned_weapons.items[i].is_empty)
            return reader->owned_weapons.items[i].weapon;
    return NULL;
}

static void note_self(struct fact_reader *reader)
{
    struct own_state state = {
        .at = reader_now(reader),
        .place = reader_place(reader, ATTR_Location),
        .velocity = reader_place(reader, ATTR_Velocity),
        .rotation = reader_place(reader, ATTR_Rotation),
        .health = reader->health,
        .armour = typed_integer(reader->typed, ATTR_Armor),
        .adrenaline = typed_integer(reader->typed, ATTR_Adrenaline),
        .ammo = {typed_integer(reader->typed, ATTR_PrimaryAmmo),
                 typed_integer(reader->typed, ATTR_SecondaryAmmo)},
        .weapon = reader->weapon,
        .activity = activity_in_name(reader),
        .begins_life = !reader->has_state_in_life,
        .is_in_backlog = reader->is_in_backlog,
        .is_shooting = typed_is_true(reader->typed, ATTR_Shooting),
        .is_alt_firing = typed_is_true(reader->typed, ATTR_AltFiring),
    };

    /* It is the game time at which the double damage ends. */
    state.has_double_damage = typed_number(reader->typed, ATTR_UDamageTime) > state.at.game_time;
    state.better_weapon = find_better_weapon(reader, &state);
    reader->has_state_in_life = true;
    ARRAY_PUSH(&reader->facts->states, state);
}

static double team_of(const struct fact_reader *reader, const char *id)
{
    const size_t index = lookup_find(&reader->known_players_by_id, key_of(id));

    return index != NO_INDEX ? reader->known_players.items[index].team : NAN;
}

static void note_player(const struct fact_reader *reader, struct own_state *state)
{
    const struct connection_facts *const facts = reader->facts;

    if (state->enemy != NULL || facts->sightings.count == 0 ||
        ARRAY_LAST(&facts->sightings).at.line != (uint32_t)facts->lines)
        return;
    const char *const seen = ARRAY_LAST(&facts->sightings).player;
    const double team = team_of(reader, seen);
    if (team == NO_TEAM || team != team_of(reader, facts->self))
        state->enemy = seen;
}

static void note_command(struct fact_reader *reader, enum message_type type,
                         struct own_state *state)
{
    if (type == GB_SHOOT && state != NULL)
        state->is_told_to_shoot = true;
    if (!reader->detail.has_commands)
        return;

    const enum attribute_name place = reader_either(reader, ATTR_FirstLocation, ATTR_Location);

    ARRAY_PUSH(&reader->facts->commands,
               (struct sent_command){reader_now(reader), reader->facts->command_texts.size,
                                     reader_commanded_place(reader, place),
                                     reader_id(reader, ATTR_Target)});
    names_append_text(&reader->facts->command_texts, typed_line_spell(reader->typed));
}

void states_note_line(struct fact_reader *reader, enum message_type type)
{
    struct own_state *const state =
        reader->has_state_in_life ? &ARRAY_LAST(&reader->facts->states) : NULL;
    struct owned_weapon *const thrown =
        type == GB_THROWN ? find_weapon(reader, reader->weapon) : NULL;

    if (reader->typed->line.side == SIDE_CLIENT) {
        note_command(reader, type, state);
    } else if (type == GB_SLF && reader->is_alive && reader->restart_us == NEVER) {
        note_self(reader);
    } else if (type == GB_PLR && state != NULL && reader->is_in_batch) {
        note_player(reader, state);
    } else if (type == GB_AIN || type == GB_IPK) {
        note_item(reader);

    } else if (type == GB_DIE) {
        reader->owned_weapons.count = 0;
        reader->has_state_in_life = false;
    } else if (thrown != NULL) {
        thrown->is_empty = true;
    }
}
