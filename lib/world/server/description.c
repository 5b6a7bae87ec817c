#include "lib/world/server/description.h"

#include "lib/protocol/line_writer.h"
#include "lib/world/map/map.h"

static enum section section_of(enum message_type type)
{
    switch (type) {
    case GB_MUT:
        return SECTION_MUTATORS;
    case GB_ITC:
        return SECTION_CLASSES;
    case GB_NAV:
    case GB_SNGP:
    case GB_INGP:
    case GB_ENGP:
        return SECTION_GRAPH;
    case GB_MOV:
        return SECTION_MOVERS;
    case GB_INV:
        return SECTION_ITEMS;
    default:
        return SECTION_COUNT;
    }
}

/*
 * The class of an ITC line for a weapon or its ammo, unless the line has the limit of ammo that the
 * rules keep. A bot that believed another would wait on a box that it is too full to take.
 */
static const struct game_class *misdescribed_class(struct names *names, struct span line)
{
    enum { PICKUP, LIMIT };
    MESSAGE_FIELDS(field, line, SPAN("PickupType"), SPAN("PriMaxAmount"));
    const struct game_class *const type = names_class(names, field[PICKUP]);

    if (type == NULL || type->weapon_kind == NO_WEAPON ||
        (type->category != CATEGORY_WEAPON && type->category != CATEGORY_AMMO))
        return NULL;
    const int most = weapons[type->weapon_kind].ammo[0].most;
    return most > 0 && value_integer(field[LIMIT]) != most ? type : NULL;
}

void description_read_line(struct description *description, struct level_reader *reader,
                           struct span line)
{
    const enum message_type type = message_type(line);
    const enum section section = section_of(type);

    level_read_line(reader, type, line);
    if (section == SECTION_COUNT || value_is_true(message_value(line, SPAN("Dropped"))))
        return;
    const struct game_class *const corrected =
        type == GB_ITC ? misdescribed_class(reader->names, line) : NULL;

    if (corrected != NULL) {
        description_write_class(&description->sections[section], corrected);
    } else {
        buffer_append(&description->sections[section], line);
        line_end(&description->sections[section]);
    }
}

static void write_fire_mode(struct buffer *out, const struct weapon *weapon, size_t index)
{
    const struct fire_mode *const mode = &weapon->modes[index];
    const struct ammo_type *const ammo = &weapon->ammo[weapon->ammo[index].class_name ? index : 0];
    const struct shot_type *const shot = mode->shot;

#define NAME(name) (index == 0 ? "Pri" name : "Sec" name)
    line_flag(out, NAME("SplashDamage"), shot != NULL && shot->blast_radius > 0);
    line_flag(out, NAME("InstantHit"), shot == NULL || shot->class_name == NULL);
    line_flag(out, NAME("FireOnRelease"), mode->full_charge_time > 0);
    line_number(out, NAME("FireRate"), mode->interval);
    line_integer(out, NAME("AmmoPerFire"), mode->ammo_per_shot);
    line_text(out, NAME("AmmoType"), ammo->class_name);
    line_integer(out, NAME("InitialAmount"), ammo->at_first);
    line_integer(out, NAME("MaxAmount"), ammo->most);
    line_text(out, NAME("ProjType"), shot ? shot->class_name : NULL);
    if (shot != NULL && shot->class_name != NULL) {
        line_number(out, NAME("Damage"), shot->damage);
        line_number(out, NAME("Speed"), shot->speed);
        line_number(out, NAME("DamageRadius"), shot->blast_radius);
    }
#undef NAME
}

static void write_supply(struct buffer *out, const struct supply *supply)
{
    static const char *const categories[] = {[CATEGORY_HEALTH] = "Health",
                                             [CATEGORY_ARMOUR] = "Shield",
                                             [CATEGORY_ADRENALINE] = "Adrenaline"};

    if (supply == NULL || supply->category == CATEGORY_POWER_UP) {
        line_fixed(out, "{ItemCategory Other}");
        return;
    }
    line_text(out, "ItemCategory", categories[supply->category]);
    line_integer(out, "Amount", supply->amount);
    if (supply->category == CATEGORY_HEALTH)
        line_flag(out, "SuperHeal", supply != &supplies[HEALTH_PACK]);
}

void description_write_class(struct buffer *out, const struct game_class *type)
{
    const struct weapon *const weapon =
        type->weapon_kind != NO_WEAPON && weapons[type->weapon_kind].class_name
            ? &weapons[type->weapon_kind]
            : NULL;
    const bool is_weapon = weapon != NULL && type->category == CATEGORY_WEAPON;
    const bool is_ammo = weapon != NULL && type->category == CATEGORY_AMMO;

    line_start(out, "ITC");
    if (is_weapon)
        line_text(out, "InventoryType", weapon->class_name);
    else
        line_text(out, "InventoryType", is_ammo ? weapon->ammo[0].class_name : NULL);
    line_text(out, "PickupType", type->name);
    if (is_weapon) {
        line_fixed(out, "{ItemCategory Weapon}");
        line_flag(out, "Melee", type->weapon_kind == SHIELD_GUN);
        line_flag(out, "Sniping", weapon->modes[1].kind == FIRE_ZOOM);
        line_flag(out, "UsesAltAmmo", weapon->ammo[1].class_name != NULL);
        for (size_t mode = 0; mode < FIRE_MODE_COUNT; mode++)
            write_fire_mode(out, weapon, mode);
    } else if (is_ammo) {
        line_fixed(out, "{ItemCategory Ammo}");
        line_text(out, "PriAmmoType", weapon->ammo[0].class_name);
        line_integer(out, "PriInitialAmount", weapon->ammo[0].at_first);
        line_integer(out, "PriMaxAmount", weapon->ammo[0].most);
        line_integer(out, "Amount", weapon->ammo[0].in_a_box);
    } else {
        write_supply(out, class_supply(type));
    }
    line_end(out);
}

bool description_has_class(const struct description *description, const char *pickup_class)
{
    char *const attribute = xasprintf("{PickupType %s}", pickup_class);
    const bool is_there = span_contains_nocase(buffer_span(&description->sections[SECTION_CLASSES]),
                                               span_of(attribute));

    free(attribute);
    return is_there;
}

static void add_class(struct description *description, struct level_reader *reader,
                      struct lookup *done, const char *pickup_class)
{
    const struct game_class *const type = names_class(reader->names, span_of(pickup_class));
    const size_t count = done->count;

    if (type != NULL && lookup_add(done, key_of(type), count) == count &&
        !description_has_class(description, pickup_class))
        description_write_class(&description->sections[SECTION_CLASSES], type);
}

static void complete_classes(struct description *description, struct level_reader *reader)
{
    static const enum weapon_kind handed_out[] = {SHIELD_GUN, ASSAULT_RIFLE, TRANSLOCATOR};
    struct lookup done = {0};

    for (size_t i = 0; i < COUNT_OF(handed_out); i++)
        add_class(description, reader, &done, weapons[handed_out[i]].pickup_class);
    for (size_t i = 0; i < reader->level->items.count; i++) {
        const struct game_class *const type = reader->level->items.items[i].type;

        add_class(description, reader, &done, type->name);
        /* A mutator's own weapon is carried and dropped as the stock one. */
        if (type->category == CATEGORY_WEAPON && type->weapon_kind != NO_WEAPON &&
            weapons[type->weapon_kind].pickup_class != NULL)
            add_class(description, reader, &done, weapons[type->weapon_kind].pickup_class);
    }
    lookup_free(&done);
}

void description_start_mover(struct buffer *out, const struct mover *mover, double rise,
                             double speed)
{
    line_start(out, "MOV");
    line_text(out, "Id", mover->id);
    line_vector(out, "Location", vector_raise(mover->rest_place, rise));
    line_fixed(out, "{DamageTrig False} {Type Engine.Mover}");
    line_flag(out, "IsMoving", speed != 0);
    line_vector(out, "Velocity", (struct vector){0, 0, speed});
    line_number(out, "MoveTime", mover->travel_seconds);
    line_number(out, "OpenTime", mover->open_seconds);
    line_fixed(out, "{State StandOpenTimed}");
}

static void add_mover(struct description *description, struct level_reader *reader,
                      struct nav_point *lift)
{
    struct level *const level = reader->level;
    struct buffer *const out = &description->sections[SECTION_MOVERS];
    char *const id = xasprintf("%s.Mover%zu", level->map, 1000 + level->movers.count);
    const struct vector place = vector_raise(lift->place, -BODY_HALF_HEIGHT);

    if (lift->mover == NULL)
        lift->mover = names_id(reader->names, span_of(id));
    free(id);
    ARRAY_PUSH(&level->movers,
               (struct mover){lift->mover, place, place, LIFT_TRAVEL_SECONDS, LIFT_OPEN_SECONDS});
    description_start_mover(out, &ARRAY_LAST(&level->movers), 0, 0);
    line_vector(out, "BasePos", place);
    line_fixed(out, "{BaseRot 0,0,0} {DelayTime 0.00}");
    line_text(out, "NavPointMarker", lift->id);
    line_end(out);
    for (size_t i = 0; i < lift->link_count; i++) {
        const size_t exit =
            level_find_point(level, level->link_ends.items[lift->first_link + i].id);

        if (exit != NO_INDEX && level->points.items[exit].is_lift_exit &&
            level->points.items[exit].mover == NULL)
            level->points.items[exit].mover = lift->mover;
    }
}

/* Pogamut gives up a path at a lift whose points do not name its mover. */
static void complete_lifts(struct description *description, struct level_reader *reader)
{
    struct level *const level = reader->level;
    struct buffer *const graph = &description->sections[SECTION_GRAPH];
    struct buffer completed = {0};

    for (size_t i = 0; i < level->points.count; i++)
        if (level->points.items[i].is_lift &&
            level_find_mover(level, level->points.items[i].mover) == NULL)
            add_mover(description, reader, &level->points.items[i]);
    for (struct span rest = buffer_span(graph), line; span_cut(&rest, '\n', &line);) {
        const size_t point =
            message_type(line) == GB_NAV
                ? level_find_point(level, names_id(reader->names, message_value(line, SPAN("Id"))))
                : NO_INDEX;

        buffer_append(&completed, span_head(line, line.size - strlen("\r")));
        if (point != NO_INDEX && level->points.items[point].mover != NULL &&
            message_value(line, SPAN("Mover")).size == 0)
            line_text(&completed, "Mover", level->points.items[point].mover);
        line_end(&completed);
    }
    buffer_free(graph);
    *graph = completed;
}

void description_complete(struct description *description, struct level_reader *reader)
{
    complete_classes(description, reader);
    complete_lifts(description, reader);
}

void description_free(struct description *description)
{
    for (size_t i = 0; i < SECTION_COUNT; i++)
        buffer_free(&description->sections[i]);
}
