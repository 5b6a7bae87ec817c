#include "replay/fuzz/mutations.h"

#include <inttypes.h>

#include "lib/protocol/message.h"
#include "replay/fuzz/events.h"

enum { SEED_COUNT = 1000000, BATCHES_IN_A_STALL = 8 };

struct change {
    const struct kind *kind;
    const struct mutation *mutation;
    struct varied_tape *varied;
};

/* It has either `apply`, or just an `event`. */
struct kind {
    const char *description;
    bool (*apply)(const struct change *change);
    void (*event)(struct insertion_point *point);
    enum insertion_point_need need;

    /* For an edit, whose event makes a line of that type where the tape has none. */
    enum message_type type;
    const char *names; /* of attributes, with spaces between them */
    const char *value; /* NULL to remove them */
};

/* Values that stand for others. */
static const char VICTIM[] = "the victim";
static const char OWN_NAME[] = "the bot's name";

static bool find_insertion_point(const struct change *change, struct insertion_point *point)
{
    struct varied_tape *const varied = change->varied;

    *point = (struct insertion_point){&varied->editable, .rng = {change->mutation->choice}};
    if (!insertion_point_find(point, change->kind->need, change->mutation->time_us))
        return false;
    varied->changed_us = clock_later(varied->changed_us, insertion_point_time_us(point));
    return true;
}

static bool let_happen(const struct change *change)
{
    struct insertion_point point;

    if (!find_insertion_point(change, &point))
        return false;
    change->kind->event(&point);
    return true;
}

static bool edit_line(const struct change *change, const struct editable_connection *connection,
                      struct entry *entry)
{
    struct editable_tape *const editable = &change->varied->editable;
    const char *const value = change->kind->value;
    const struct span victim = entry->type == GB_KIL ? entry_value(entry, "Id") : connection->self;
    struct span rest = span_of(change->kind->names);
    bool is_changed = false;

    while (rest.size > 0) {
        struct span word;
        char name[32];

        span_cut(&rest, ' ', &word);
        span_copy(word, name, sizeof name);
        is_changed |= value == NULL
                          ? editable_tape_remove_value(editable, entry, name)
                          : editable_tape_set_value(editable, entry, name,
                                                    value == VICTIM ? victim : span_of(value));
    }
    /* What has no place is out of sight. */
    if (is_changed && span_contains(span_of(change->kind->names), SPAN("Location")))
        editable_tape_set_value(editable, entry, "Visible", SPAN("False"));
    return is_changed;
}

static bool edit_lines(const struct change *change, int64_t from_us)
{
    struct varied_tape *const varied = change->varied;
    int64_t first_us = NEVER;

    for (size_t i = 0; i < varied->editable.connections.count; i++) {
        struct editable_connection *const connection = &varied->editable.connections.items[i];
        bool is_playing = false;

        for (size_t k = 0; connection->self.size > 0 && k < connection->entries.count; k++) {
            struct entry *const entry = &connection->entries.items[k];

            is_playing |= entry->type == GB_INITED;
            if (is_playing && entry->type == change->kind->type && entry->time_us >= from_us &&
                edit_line(change, connection, entry))
                first_us = clock_earlier(first_us, entry->time_us);
        }
    }
    if (first_us != NEVER)
        varied->changed_us = clock_later(varied->changed_us, first_us);
    return first_us != NEVER;
}

static bool edit(const struct change *change)
{
    return edit_lines(change, change->mutation->time_us) || edit_lines(change, 0) ||
           (change->kind->event != NULL && let_happen(change) && edit_lines(change, 0));
}

/* A blow that does nothing can come at any time, but never kills. */
static void add_harmless_blow(struct insertion_point *point)
{
    insertion_point_tell(
        point,
        "DAM {Damage 0} {DamageType XWeapons.DamTypeAssaultBullet} {Flaming False} "
        "{CausedByWorld False} {DirectDamage False} {BulletHit True} "
        "{VehicleHit False} {WeaponName AssaultRifle} {Instigator %.*s}",
        SPAN_ARGS(entry_value(&point->enemy, "Id")));
}

static bool rename_enemy(const struct change *change)
{
    struct insertion_point point;

    if (!find_insertion_point(change, &point))
        return false;
    const struct span id = entry_value(&point.enemy, "Id");
    const struct span name = change->kind->value == OWN_NAME ? entry_value(&point.self, "Name")
                                                             : span_of(change->kind->value);
    struct later_lines later = ALL_LATER(&point, TO_THE_END);
    for (struct entry *entry; (entry = later_lines_next(&later)) != NULL;)
        if (span_equal(entry_value(entry, "Id"), id))
            editable_tape_set_value(point.editable, entry, "Name", name);
    return true;
}

static bool remove_updates(const struct change *change)
{
    const struct editable_tape *const editable = &change->varied->editable;
    bool had_any = false;

    for (size_t i = 0; i < editable->connections.count; i++) {
        for (size_t k = 0; k < editable->connections.items[i].entries.count; k++) {
            struct entry *const entry = &editable->connections.items[i].entries.items[k];

            had_any |= entry->type == GB_UPD;
            if (entry->type == GB_UPD)
                entry_remove(entry);
        }
    }
    return had_any;
}

static bool empty_paths(const struct change *change)
{
    struct insertion_point point;

    if (!find_insertion_point(change, &point))
        return false;
    /* From the last path before the insertion point on. */
    size_t index = point.at - 1;
    while (index > 0 && point.own->entries.items[index].type != GB_SPTH)
        index--;
    change->varied->empty_paths_from_us = point.own->entries.items[index].time_us;
    return true;
}

static int64_t seed_of(const struct mutation *mutation)
{
    return (int64_t)(mutation->choice % SEED_COUNT);
}

static bool change_seed(const struct change *change)
{
    change->varied->seed = seed_of(change->mutation);
    return true;
}

static bool split_reads(const struct change *change)
{
    change->varied->faults.splits = true;
    change->varied->faults.rng.state = change->mutation->choice;
    return true;
}

static bool delay_reads(const struct change *change)
{
    change->varied->faults.most_lag_us = SECOND / 2;
    change->varied->faults.rng.state = change->mutation->choice;
    return true;
}

/* What the server sent meanwhile comes in one read, and the recorded commands go before it. */
static void stall(struct insertion_point *point)
{
    struct entry *const entries = point->own->entries.items;
    size_t end = point->at;

    for (int batches = 0; end < point->own->entries.count && batches < BATCHES_IN_A_STALL &&
                          (entries[end].kind == RECORD_DATA || entries[end].kind == RECORD_GAP);
         end++)
        batches += entries[end].type == GB_END;
    for (size_t i = point->at; i < end; i++) {
        if (entries[i].side == SIDE_CLIENT)
            entry_remove(&entries[i]);
        entries[i].time_us = entries[end - 1].time_us;
        entries[i].begins_read = i == point->at;
    }
}

static void drop(struct insertion_point *point)
{
    editable_tape_drop(point->editable, insertion_point_time_us(point));
}

#define KIL_DETAILS                                                                                \
    "DamageType DeathString Flaming CausedByWorld DirectDamage BulletHit VehicleHit WeaponName"

/*
 * The vocabulary has more optional attributes than these. The rest are left out only for an
 * observer, in a vehicle or for another class of thing, so that a bot on foot never misses them.
 */
static const struct kind kinds[] = {
    [MUTATION_OF_SEED] = {"the seed is", .apply = change_seed},
    {"reads are split", .apply = split_reads},
    {"the network lags", .apply = delay_reads},
    {"several batches come at once after a stall", .event = stall},
    {"the connection drops", .event = drop},
    {"the bot is hurt", .event = event_hurt, .need = NEEDS_ENEMY},
    {"the bot dies", .event = event_kill_bot},
    {"the bot dies in mid-path", .event = event_kill_bot, .need = NEEDS_PATH},
    {"an enemy in view dies", .event = event_kill_enemy, .need = NEEDS_ENEMY},
    {"DAM has no Instigator", edit, event_hurt, .type = GB_DAM, .names = "Instigator"},
    {"DAM has no WeaponName", edit, event_hurt, .type = GB_DAM, .names = "WeaponName"},
    {"DIE has no WeaponName", edit, .type = GB_DIE, .names = "WeaponName"},
    {"KIL has no DamageType", edit, event_kill_enemy, NEEDS_ENEMY, GB_KIL, .names = KIL_DETAILS},
    {"FLG has no Location or Holder", edit, .type = GB_FLG, .names = "Location Holder"},
    {"BOM has no Location or Holder", edit, .type = GB_BOM, .names = "Location Holder"},
    {"DIE's Killer is None", edit, event_kill_bot, NEEDS_BATCH, GB_DIE, "Killer", "None"},
    {"KIL's Killer is None", edit, event_kill_enemy, NEEDS_ENEMY, GB_KIL, "Killer", "None"},
    {"the bot kills itself", edit, event_kill_bot, NEEDS_BATCH, GB_DIE, "Killer", VICTIM},
    {"an enemy kills itself", edit, event_kill_enemy, NEEDS_ENEMY, GB_KIL, "Killer", VICTIM},
    {"DAM's Instigator is a corpse", edit, event_hurt, NEEDS_BATCH, GB_DAM, "Instigator",
     "Level.GBxPawn"},
    {"PLR's Weapon is None", edit, .type = GB_PLR, .names = "Weapon", .value = "None"},
    {"a score is negative", edit, .type = GB_PLS, .names = "Score", .value = "-1"},
    {"DAM's Damage is 0", .event = add_harmless_blow, .need = NEEDS_ENEMY},
    {"KIL's Id is None, for a vehicle", .event = event_destroy_vehicle},
    {"an enemy in view leaves", .event = event_remove_enemy, .need = NEEDS_ENEMY},
    {"a player joins and comes into view", .event = event_add_stranger, .need = NEEDS_ENEMY},
    {"someone leaves who was never seen", .event = event_add_spectator},
    {"an enemy chats", .event = event_send_chat, .need = NEEDS_ENEMY},
    {"an item in view is gone", .event = event_take_item, .need = NEEDS_ITEM},
    {"a dropped weapon is in view", .event = event_drop_item, .need = NEEDS_ITEM},
    {"the weapon runs out of ammo", .event = event_empty_weapon},
    {"a path is empty", empty_paths, .need = NEEDS_PATH},
    {"the game pauses", .event = event_pause},
    {"the game restarts", .event = event_restart},
    {"the match ends early", .event = event_finish},
    {"the map changes", .event = event_change_map},
    {"the server sends no UPD", .apply = remove_updates},
    {"a name has spaces", rename_enemy, .need = NEEDS_ENEMY, .value = "Bot 2 [ITEM: 100%]"},
    {"a name has braces", rename_enemy, .need = NEEDS_ENEMY, .value = "{GB}Bot"},
    {"a name is not UTF-8", rename_enemy, .need = NEEDS_ENEMY, .value = "B\xf6t"},
    {"a name is long", rename_enemy, .need = NEEDS_ENEMY,
     .value =
         "Bot_with_a_name_that_goes_on_and_on_to_show_its_state_[ITEM:XWeapons.RocketLauncher]"},
    {"an enemy has the bot's name", rename_enemy, .need = NEEDS_ENEMY, .value = OWN_NAME},
};

size_t mutation_kind_count(void)
{
    return COUNT_OF(kinds);
}

bool mutation_apply(const struct mutation *mutation, struct varied_tape *varied)
{
    const struct change change = {&kinds[mutation->kind], mutation, varied};

    return change.kind->apply != NULL ? change.kind->apply(&change) : let_happen(&change);
}

void mutation_append_description(const struct mutation *mutation, struct buffer *out)
{
    buffer_printf(out, "%s", kinds[mutation->kind].description);
    if (mutation->kind == MUTATION_OF_SEED)
        buffer_printf(out, " %" PRId64, seed_of(mutation));
}
