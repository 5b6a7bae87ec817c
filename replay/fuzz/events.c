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
#define LEVEL(scene) SPAN_ARGS(level_of(scene))

static struct span level_of(const struct scene *scene)
{
    struct span rest = scene->own->self;
    struct span level;

    span_cut(&rest, '.', &level);
    return level;
}

static bool has_value(const struct entry *entry, const char *name, struct span value)
{
    return span_equal(entry_value(entry, name), value);
}

static void set_number(struct scene *scene, struct entry *entry, const char *name, double number)
{
    char text[32];

    snprintf(text, sizeof text, "%.0f", number);
    script_set_value(scene->script, entry, name, span_of(text));
}

static double number_in(const struct entry *entry, const char *name)
{
    double number = 0;

    message_find_number(entry->text, span_of(name), &number);
    return number;
}

/* The enemy in view, or else the bot itself. */
static struct span attacker(const struct scene *scene)
{
    return scene->enemy.type == GB_PLR ? entry_value(&scene->enemy, "Id") : scene->own->self;
}

static void tell_damage(struct scene *scene, double damage)
{
    scene_tell(scene,
               "DAM {Damage %.0f} " BULLET FLAGS " {WeaponName AssaultRifle} {Instigator %.*s}",
               damage, SPAN_ARGS(attacker(scene)));
}

void event_hurt(struct scene *scene)
{
    struct later_lines later = OWN_LATER(scene, TO_THE_END);

    tell_damage(scene, SLIGHT_DAMAGE);
    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL && entry->type != GB_DIE;)
        if (entry->type == GB_SLF)
            set_number(scene, entry, "Health", fmax(1, number_in(entry, "Health") - SLIGHT_DAMAGE));
}

/* The batches that follow show what it carried before, so it is handed all of that again. */
static void respawn(struct scene *scene)
{
    const size_t end = scene->at;

    scene_tell(scene, "SPW");
    for (size_t i = scene->spawn + 1; i < end; i++) {
        const struct entry entry = scene->own->entries.items[i];

        if (role_is_inventory(entry.type))
            scene_tell(scene, "%.*s", SPAN_ARGS(entry.text));
    }
}

void event_kill_bot(struct scene *scene)
{
    tell_damage(scene, fmax(1, number_in(&scene->self, "Health")));
    scene_tell(scene, "DIE {Killer %.*s} " SHOT_DEAD, SPAN_ARGS(attacker(scene)));
    scene_tell_others(scene, "KIL {Id %.*s} {KilledPawn %.*s.GBxPawn} {Killer %.*s}",
                      SPAN_ARGS(scene->own->self), LEVEL(scene), SPAN_ARGS(attacker(scene)));
    scene->wait_us = SECOND;
    respawn(scene);
}

static void hide_enemy(struct scene *scene, int64_t batches)
{
    const struct span id = entry_value(&scene->enemy, "Id");
    const bool has_left = batches == TO_THE_END;
    struct later_lines later = ALL_LATER(scene, batches);

    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL;) {
        if (has_value(entry, "Id", id) &&
            (has_left || entry->type == GB_PLR || entry->type == GB_HIT || entry->type == GB_KIL))
            entry_remove(entry);
        else if (entry->type == GB_DAM && has_value(entry, "Instigator", id))
            script_remove_value(scene->script, entry, "Instigator");
        else if (entry->type == GB_FLG && has_value(entry, "Holder", id))
            script_remove_value(scene->script, entry, "Holder");
        else if (has_left && (entry->type == GB_DIE || entry->type == GB_KIL) &&
                 has_value(entry, "Killer", id))
            script_set_value(scene->script, entry, "Killer", SPAN("None"));
    }
}

static void announce(struct scene *scene, const char *type, struct span id, struct span name)
{
    scene_tell(scene, "%s {Id %.*s} {Name %.*s}", type, SPAN_ARGS(id), SPAN_ARGS(name));
    scene_tell_others(scene, "%s {Id %.*s} {Name %.*s}", type, SPAN_ARGS(id), SPAN_ARGS(name));
}

void event_remove_enemy(struct scene *scene)
{
    hide_enemy(scene, TO_THE_END);
    announce(scene, "LEFT", attacker(scene), entry_value(&scene->enemy, "Name"));
}

void event_kill_enemy(struct scene *scene)
{
    hide_enemy(scene, BATCHES_DEAD);
    scene_tell(scene, "KIL {Id %.*s} {KilledPawn %.*s.GBxPawn} {Killer %.*s} " SHOT_DEAD,
               SPAN_ARGS(attacker(scene)), LEVEL(scene), SPAN_ARGS(scene->own->self));
    scene_tell_others(scene, "KIL {Id %.*s} {KilledPawn %.*s.GBxPawn} {Killer %.*s}",
                      SPAN_ARGS(attacker(scene)), LEVEL(scene), SPAN_ARGS(scene->own->self));
}

void event_destroy_vehicle(struct scene *scene)
{
    scene_tell(scene, "KIL {Id None} {KilledPawn %.*s.ONSRV} {Killer %.*s}", LEVEL(scene),
               SPAN_ARGS(attacker(scene)));
}

/* An id that no tape has. */
static struct span new_id(struct scene *scene, const char *class_name)
{
    char *const text =
        xasprintf("%.*s.%s%d", LEVEL(scene), class_name, 1000 + (int)rng_below(&scene->rng, 9000));
    const struct span id = script_keep(scene->script, span_of(text));

    free(text);
    return id;
}

static void show_in_batches(struct scene *scene, const struct entry *seen)
{
    struct script_connection *const own = scene->own;

    for (size_t i = scene->at, shown = 0; i < own->entries.count && shown < BATCHES_IN_VIEW; i++) {
        if (own->entries.items[i].type != GB_END)
            continue;
        script_insert(scene->script, own, i, seen->text);
        own->entries.items[i++].begins_read = false;
        shown++;
    }
}

void event_add_stranger(struct scene *scene)
{
    const struct span id = new_id(scene, "GBxPlayer");
    struct entry seen = scene->enemy;

    announce(scene, "JOIN", id, SPAN("Stranger"));
    script_set_value(scene->script, &seen, "Id", id);
    script_set_value(scene->script, &seen, "Name", SPAN("Stranger"));
    show_in_batches(scene, &seen);
}

void event_add_spectator(struct scene *scene)
{
    const struct span id = new_id(scene, "GBxPlayer");

    announce(scene, "JOIN", id, SPAN("Spectator"));
    announce(scene, "LEFT", id, SPAN("Spectator"));
}

void event_send_chat(struct scene *scene)
{
    scene_tell(scene, "VMS {Id %.*s} {Name %.*s} {ControlServer False} {Text good game :-{ 100%%}",
               SPAN_ARGS(attacker(scene)), SPAN_ARGS(entry_value(&scene->enemy, "Name")));
}

void event_take_item(struct scene *scene)
{
    const struct span id = entry_value(&scene->item, "Id");
    const struct span point = entry_value(&scene->item, "NavPointId");
    struct later_lines later = OWN_LATER(scene, BATCHES_GONE);

    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL;) {
        if (entry->type == GB_IPK && has_value(entry, "Id", id))
            break;
        if (entry->type == GB_INV && has_value(entry, "Id", id))
            entry_remove(entry);
        if (entry->type == GB_NAV && has_value(entry, "Id", point))
            script_set_value(scene->script, entry, "ItemSpawned", SPAN("False"));
    }
}

void event_drop_item(struct scene *scene)
{
    struct entry seen = scene->item;

    script_set_value(scene->script, &seen, "Id", new_id(scene, "AssaultRiflePickup"));
    script_set_value(scene->script, &seen, "Type", SPAN("XWeapons.AssaultRiflePickup"));
    script_set_value(scene->script, &seen, "Dropped", SPAN("True"));
    script_remove_value(scene->script, &seen, "NavPointId");
    show_in_batches(scene, &seen);
}

void event_empty_weapon(struct scene *scene)
{
    struct later_lines later = OWN_LATER(scene, TO_THE_END);

    for (struct entry *entry;
         (entry = later_lines_next(&later)) != NULL && !role_is_inventory(entry->type);) {
        if (entry->type == GB_SLF) {
            set_number(scene, entry, "PrimaryAmmo", 0);
            set_number(scene, entry, "SecondaryAmmo", 0);
        }
    }
}

static void tell_pause(struct scene *scene, const char *type, struct span is_paused)
{
    struct entry info = scene->own->entries.items[scene->info];

    scene_tell(scene, "%s", type);
    script_set_value(scene->script, &info, "GamePaused", is_paused);
    if (info.type == GB_NFO)
        scene_tell(scene, "%.*s", SPAN_ARGS(info.text));
}

void event_pause(struct scene *scene)
{
    scene_tell_others(scene, "PAUSED");
    tell_pause(scene, "PAUSED", SPAN("True"));
    scene->wait_us = SECOND + (int64_t)rng_below(&scene->rng, 30 * SECOND);
    tell_pause(scene, "RESUMED", SPAN("False"));
    scene_tell_others(scene, "RESUMED");
}

/* The latest line of that type and id before the scene; NULL if there is none. */
static const struct entry *find_before(const struct scene *scene, const struct entry *like)
{
    enum { FARTHEST = 2000 };

    for (size_t i = scene->at; i-- > 0 && scene->at - i < FARTHEST;) {
        const struct entry *const entry = &scene->own->entries.items[i];

        if (entry->type == like->type && has_value(entry, "Id", entry_value(like, "Id")))
            return entry;
    }
    return NULL;
}

/* It is told to one bot only: the others of a run play on as they did. */
void event_restart(struct scene *scene)
{
    struct later_lines later = OWN_LATER(scene, TO_THE_END);

    scene_tell(scene, "GAMERESTART {Started True}");
    scene_tell(scene,
               "DIE {Killer None} {DamageType Engine.DamageType} {DeathString %%o was killed "
               "by %%k.} " FLAGS);
    respawn(scene);
    scene_tell(scene, "GAMERESTART {Finished True}");
    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL;) {
        const struct entry *const old =
            entry->type == GB_PLS || entry->type == GB_TES ? find_before(scene, entry) : NULL;

        if (old != NULL) {
            set_number(scene, entry, "Score", number_in(entry, "Score") - number_in(old, "Score"));
            set_number(scene, entry, "Deaths",
                       fmax(0, number_in(entry, "Deaths") - number_in(old, "Deaths")));
        }
    }
}

void event_finish(struct scene *scene)
{
    const int64_t time_us = scene_time_us(scene);

    scene_tell(scene, "FIN");
    scene_tell_others(scene, "FIN");
    script_delay(scene->script, scene->own, scene->at, MILLISECOND);
    script_close(scene->script, time_us);
}

void event_change_map(struct scene *scene)
{
    scene_tell(scene, "MAPCHANGE {MapName DM-Deck17}");
    scene_tell_others(scene, "MAPCHANGE {MapName DM-Deck17}");
    event_finish(scene);
}
