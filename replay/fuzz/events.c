#include "replay/fuzz/events.h"

#include <math.h>

#include "lib/protocol/message.h"
#include "lib/protocol/roles.h"
#include "lib/util/clock.h"

enum { BATCHES_DEAD = 8, BATCHES_GONE = 100, BATCHES_IN_VIEW = 8, SLIGHT_DAMAGE = 7 };

#define BULLET "{DamageType XWeapons.DamTypeAssaultBullet} "
#define FLAGS                                                                                      \
    "{Flaming False} {CausedByWorld False} {DirectDamage False} {BulletHit True} "                 \
    "{VehicleHit False}"
#define SHOT_DEAD BULLET "{DeathString %%o was ventilated by %%k's assault rifle.} " FLAGS

/* Ids start with the level's name. This gives the two arguments of a "%.*s". */
#define LEVEL(point) SPAN_ARGS(level_of(point))

static struct span level_of(const struct insertion_point *point)
{
    struct span rest = point->own->self;
    struct span level;

    span_cut(&rest, '.', &level);
    return level;
}

static bool has_value(const struct entry *entry, const char *name, struct span value)
{
    return span_equal(entry_value(entry, name), value);
}

static void set_number(struct insertion_point *point, struct entry *entry, const char *name,
                       double number)
{
    char text[32];

    snprintf(text, sizeof text, "%.0f", number);
    editable_tape_set_value(point->editable, entry, name, span_of(text));
}

static double number_in(const struct entry *entry, const char *name)
{
    double number = 0;

    message_find_number(entry->text, span_of(name), &number);
    return number;
}

/* The enemy in view, or else the bot itself. */
static struct span attacker(const struct insertion_point *point)
{
    return point->enemy.type == GB_PLR ? entry_value(&point->enemy, "Id") : point->own->self;
}

static void tell_damage(struct insertion_point *point, double damage)
{
    insertion_point_tell(
        point, "DAM {Damage %.0f} " BULLET FLAGS " {WeaponName AssaultRifle} {Instigator %.*s}",
        damage, SPAN_ARGS(attacker(point)));
}

void event_hurt(struct insertion_point *point)
{
    struct later_lines later = OWN_LATER(point, TO_THE_END);

    tell_damage(point, SLIGHT_DAMAGE);
    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL && entry->type != GB_DIE;)
        if (entry->type == GB_SLF)
            set_number(point, entry, "Health", fmax(1, number_in(entry, "Health") - SLIGHT_DAMAGE));
}

/* The batches that follow show what it carried before, so it is handed all of that again. */
static void respawn(struct insertion_point *point)
{
    const size_t end = point->at;

    insertion_point_tell(point, "SPW");
    for (size_t i = point->spawn + 1; i < end; i++) {
        const struct entry entry = point->own->entries.items[i];

        if (role_is_inventory(entry.type))
            insertion_point_tell(point, "%.*s", SPAN_ARGS(entry.text));
    }
}

void event_kill_bot(struct insertion_point *point)
{
    tell_damage(point, fmax(1, number_in(&point->self, "Health")));
    insertion_point_tell(point, "DIE {Killer %.*s} " SHOT_DEAD, SPAN_ARGS(attacker(point)));
    insertion_point_tell_others(point, "KIL {Id %.*s} {KilledPawn %.*s.GBxPawn} {Killer %.*s}",
                                SPAN_ARGS(point->own->self), LEVEL(point),
                                SPAN_ARGS(attacker(point)));
    point->wait_us = SECOND;
    respawn(point);
}

static void hide_enemy(struct insertion_point *point, int64_t batches)
{
    const struct span id = entry_value(&point->enemy, "Id");
    const bool has_left = batches == TO_THE_END;
    struct later_lines later = ALL_LATER(point, batches);

    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL;) {
        if (has_value(entry, "Id", id) &&
            (has_left || entry->type == GB_PLR || entry->type == GB_HIT || entry->type == GB_KIL))
            entry_remove(entry);
        else if (entry->type == GB_DAM && has_value(entry, "Instigator", id))
            editable_tape_remove_value(point->editable, entry, "Instigator");
        else if (entry->type == GB_FLG && has_value(entry, "Holder", id))
            editable_tape_remove_value(point->editable, entry, "Holder");
        else if (has_left && (entry->type == GB_DIE || entry->type == GB_KIL) &&
                 has_value(entry, "Killer", id))
            editable_tape_set_value(point->editable, entry, "Killer", SPAN("None"));
    }
}

static void announce(struct insertion_point *point, const char *type, struct span id,
                     struct span name)
{
    insertion_point_tell(point, "%s {Id %.*s} {Name %.*s}", type, SPAN_ARGS(id), SPAN_ARGS(name));
    insertion_point_tell_others(point, "%s {Id %.*s} {Name %.*s}", type, SPAN_ARGS(id),
                                SPAN_ARGS(name));
}

void event_remove_enemy(struct insertion_point *point)
{
    hide_enemy(point, TO_THE_END);
    announce(point, "LEFT", attacker(point), entry_value(&point->enemy, "Name"));
}

void event_kill_enemy(struct insertion_point *point)
{
    hide_enemy(point, BATCHES_DEAD);
    insertion_point_tell(point, "KIL {Id %.*s} {KilledPawn %.*s.GBxPawn} {Killer %.*s} " SHOT_DEAD,
                         SPAN_ARGS(attacker(point)), LEVEL(point), SPAN_ARGS(point->own->self));
    insertion_point_tell_others(point, "KIL {Id %.*s} {KilledPawn %.*s.GBxPawn} {Killer %.*s}",
                                SPAN_ARGS(attacker(point)), LEVEL(point),
                                SPAN_ARGS(point->own->self));
}

void event_destroy_vehicle(struct insertion_point *point)
{
    insertion_point_tell(point, "KIL {Id None} {KilledPawn %.*s.ONSRV} {Killer %.*s}", LEVEL(point),
                         SPAN_ARGS(attacker(point)));
}

/* An id that no tape has. */
static struct span new_id(struct insertion_point *point, const char *class_name)
{
    char *const text =
        xasprintf("%.*s.%s%d", LEVEL(point), class_name, 1000 + (int)rng_below(&point->rng, 9000));
    const struct span id = editable_tape_keep(point->editable, span_of(text));

    free(text);
    return id;
}

static void show_in_batches(struct insertion_point *point, const struct entry *seen)
{
    struct editable_connection *const own = point->own;

    for (size_t i = point->at, shown = 0; i < own->entries.count && shown < BATCHES_IN_VIEW; i++) {
        if (own->entries.items[i].type != GB_END)
            continue;
        editable_tape_insert(point->editable, own, i, seen->text);
        own->entries.items[i++].begins_read = false;
        shown++;
    }
}

void event_add_stranger(struct insertion_point *point)
{
    const struct span id = new_id(point, "GBxPlayer");
    struct entry seen = point->enemy;

    announce(point, "JOIN", id, SPAN("Stranger"));
    editable_tape_set_value(point->editable, &seen, "Id", id);
    editable_tape_set_value(point->editable, &seen, "Name", SPAN("Stranger"));
    show_in_batches(point, &seen);
}

void event_add_spectator(struct insertion_point *point)
{
    const struct span id = new_id(point, "GBxPlayer");

    announce(point, "JOIN", id, SPAN("Spectator"));
    announce(point, "LEFT", id, SPAN("Spectator"));
}

void event_send_chat(struct insertion_point *point)
{
    insertion_point_tell(
        point, "VMS {Id %.*s} {Name %.*s} {ControlServer False} {Text good game :-{ 100%%}",
        SPAN_ARGS(attacker(point)), SPAN_ARGS(entry_value(&point->enemy, "Name")));
}

void event_take_item(struct insertion_point *point)
{
    const struct span id = entry_value(&point->item, "Id");
    const struct span nav_point = entry_value(&point->item, "NavPointId");
    struct later_lines later = OWN_LATER(point, BATCHES_GONE);

    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL;) {
        if (entry->type == GB_IPK && has_value(entry, "Id", id))
            break;
        if (entry->type == GB_INV && has_value(entry, "Id", id))
            entry_remove(entry);
        if (entry->type == GB_NAV && has_value(entry, "Id", nav_point))
            editable_tape_set_value(point->editable, entry, "ItemSpawned", SPAN("False"));
    }
}

void event_drop_item(struct insertion_point *point)
{
    struct entry seen = point->item;

    editable_tape_set_value(point->editable, &seen, "Id", new_id(point, "AssaultRiflePickup"));
    editable_tape_set_value(point->editable, &seen, "Type", SPAN("XWeapons.AssaultRiflePickup"));
    editable_tape_set_value(point->editable, &seen, "Dropped", SPAN("True"));
    editable_tape_remove_value(point->editable, &seen, "NavPointId");
    show_in_batches(point, &seen);
}

void event_empty_weapon(struct insertion_point *point)
{
    struct later_lines later = OWN_LATER(point, TO_THE_END);

    for (struct entry *entry;
         (entry = later_lines_next(&later)) != NULL && !role_is_inventory(entry->type);) {
        if (entry->type == GB_SLF) {
            set_number(point, entry, "PrimaryAmmo", 0);
            set_number(point, entry, "SecondaryAmmo", 0);
        }
    }
}

static void tell_pause(struct insertion_point *point, const char *type, struct span is_paused)
{
    struct entry info = point->own->entries.items[point->info];

    insertion_point_tell(point, "%s", type);
    editable_tape_set_value(point->editable, &info, "GamePaused", is_paused);
    if (info.type == GB_NFO)
        insertion_point_tell(point, "%.*s", SPAN_ARGS(info.text));
}

void event_pause(struct insertion_point *point)
{
    insertion_point_tell_others(point, "PAUSED");
    tell_pause(point, "PAUSED", SPAN("True"));
    point->wait_us = SECOND + (int64_t)rng_below(&point->rng, 30 * SECOND);
    tell_pause(point, "RESUMED", SPAN("False"));
    insertion_point_tell_others(point, "RESUMED");
}

/* The latest line of that type and id before the insertion point; NULL if there is none. */
static const struct entry *find_before(const struct insertion_point *point,
                                       const struct entry *like)
{
    enum { FARTHEST = 2000 };

    for (size_t i = point->at; i-- > 0 && point->at - i < FARTHEST;) {
        const struct entry *const entry = &point->own->entries.items[i];

        if (entry->type == like->type && has_value(entry, "Id", entry_value(like, "Id")))
            return entry;
    }
    return NULL;
}

/* It is told to one bot only: the others of a run play on as they did. */
void event_restart(struct insertion_point *point)
{
    struct later_lines later = OWN_LATER(point, TO_THE_END);

    insertion_point_tell(point, "GAMERESTART {Started True}");
    insertion_point_tell(
        point, "DIE {Killer None} {DamageType Engine.DamageType} {DeathString %%o was killed "
               "by %%k.} " FLAGS);
    respawn(point);
    insertion_point_tell(point, "GAMERESTART {Finished True}");
    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL;) {
        const struct entry *const old =
            entry->type == GB_PLS || entry->type == GB_TES ? find_before(point, entry) : NULL;

        if (old != NULL) {
            set_number(point, entry, "Score", number_in(entry, "Score") - number_in(old, "Score"));
            set_number(point, entry, "Deaths",
                       fmax(0, number_in(entry, "Deaths") - number_in(old, "Deaths")));
        }
    }
}

void event_finish(struct insertion_point *point)
{
    const int64_t time_us = insertion_point_time_us(point);

    insertion_point_tell(point, "FIN");
    insertion_point_tell_others(point, "FIN");
    editable_tape_delay(point->editable, point->own, point->at, MILLISECOND);
    editable_tape_close(point->editable, time_us);
}

void event_change_map(struct insertion_point *point)
{
    insertion_point_tell(point, "MAPCHANGE {MapName DM-Deck17}");
    insertion_point_tell_others(point, "MAPCHANGE {MapName DM-Deck17}");
    event_finish(point);
}
