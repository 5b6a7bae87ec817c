#include "replay/fuzz/mutations.h"

/* Values that stand for others. */
static const char VICTIM[] = "the victim";
static const char CORPSE[] = "a corpse";
static const char OWN_NAME[] = "the bot's name";

#define KIL_DETAILS                                                                                \
    "DamageType DeathString Flaming CausedByWorld DirectDamage BulletHit VehicleHit WeaponName"
#define LONG_NAME                                                                                  \
    "Bot_with_a_name_that_goes_on_and_on_to_show_its_state_[ITEM:XWeapons.RocketLauncher]"

#define EDIT(line_type, attributes, new_value)                                                     \
    .effect = EFFECT_EDIT, .type = (line_type), .names = (attributes), .value = (new_value)
#define RENAME(name) .happenings = {HAPPEN_ENEMY_RENAMED}, EDIT(GB_PLR, "Name", name)

/*
 * The vocabulary has more optional attributes than these. The rest are left out only for an
 * observer, in a vehicle or for another class of thing, so that a bot on foot never misses them.
 */
const struct mutation_kind mutation_kinds[] = {
    {"reads are split", .effect = EFFECT_SPLIT},
    {"several batches come at once after a stall", .effect = EFFECT_STALL},
    {"the network lags", .effect = EFFECT_LAG},
    {"the connection drops", .effect = EFFECT_DROP},
    {"the bot is hurt", .happenings = {HAPPEN_HURT_BY_ENEMY}},
    {"the bot dies", .happenings = {HAPPEN_KILLED_BY_ENEMY}},
    {"an enemy in view dies", .happenings = {HAPPEN_ENEMY_KILLED_BY_BOT}},
    {"DAM has no Instigator", {HAPPEN_HURT_BY_NOBODY}, EDIT(GB_DAM, "Instigator", NULL)},
    {"the bot is hurt from behind", .happenings = {HAPPEN_HURT_FROM_BEHIND}},
    {"the bot hurts itself", .happenings = {HAPPEN_HURT_BY_ITSELF}},
    {"DAM's Instigator is a corpse", {HAPPEN_HURT_BY_CORPSE}, EDIT(GB_DAM, "Instigator", CORPSE)},
    {"DAM's Damage is 0", .happenings = {HAPPEN_HURT_BY_TEAM_MATE}},
    {"DIE's Killer is None", {HAPPEN_KILLED_BY_NOBODY}, EDIT(GB_DIE, "Killer", "None")},
    {"the bot kills itself", {HAPPEN_KILLED_BY_ITSELF}, EDIT(GB_DIE, "Killer", VICTIM)},
    {"KIL's Killer is None", {HAPPEN_ENEMY_KILLED_BY_NOBODY}, EDIT(GB_KIL, "Killer", "None")},
    {"an enemy kills itself", {HAPPEN_ENEMY_KILLED_BY_ITSELF}, EDIT(GB_KIL, "Killer", VICTIM)},
    {"KIL has no DamageType", {HAPPEN_UNSEEN_ENEMY_KILLED}, EDIT(GB_KIL, KIL_DETAILS, NULL)},
    {"DAM has no WeaponName", EDIT(GB_DAM, "WeaponName", NULL), .needs_tape = true},
    {"DIE has no WeaponName", EDIT(GB_DIE, "WeaponName", NULL), .needs_tape = true},
    {"FLG has no Location or Holder", EDIT(GB_FLG, "Location Holder", NULL), .needs_tape = true},
    {"BOM has no Location or Holder", EDIT(GB_BOM, "Location Holder", NULL), .needs_tape = true},
    {"PLR's Weapon is None", EDIT(GB_PLR, "Weapon", "None")},
    {"a score is negative", EDIT(GB_PLS, "Score", "-1")},
    {"an enemy in view leaves", .happenings = {HAPPEN_ENEMY_LEAVES}},
    {"a player joins and comes into view", {HAPPEN_STRANGER_JOINS}, .value = "Stranger"},
    {"someone leaves who was never seen",
     {HAPPEN_SPECTATOR_JOINS, HAPPEN_SPECTATOR_LEAVES},
     .value = "Spectator"},
    {"an enemy chats", {HAPPEN_ENEMY_CHATS}, .value = "good game :-{ 100%"},
    {"an item in view is gone", .happenings = {HAPPEN_ITEM_TAKEN}},
    {"a dropped weapon is in view", .happenings = {HAPPEN_WEAPON_DROPPED}},
    {"the weapon runs out of ammo",
     {HAPPEN_WEAPON_EMPTIED},
     EDIT(GB_SLF, "PrimaryAmmo SecondaryAmmo", "0")},
    {"a path is empty", .effect = EFFECT_REMOVE, .type = GB_IPTH},
    {"the server sends no UPD", .effect = EFFECT_REMOVE, .type = GB_UPD},
    {"the game pauses", .happenings = {HAPPEN_PAUSE, HAPPEN_RESUME}},
    {"the game restarts", .happenings = {HAPPEN_RESTART}},
    {"the map changes", {HAPPEN_MAP_CHANGE}, .value = "DM-Deck17"},
    {"a name has spaces", RENAME("Bot 2 [ITEM: 100%]")},
    {"a name has braces", RENAME("{GB}Bot")},
    {"a name is not UTF-8", RENAME("B\xf6t")},
    {"a name is long", RENAME(LONG_NAME)},
    {"an enemy has the bot's name", RENAME(OWN_NAME)},
};

const size_t mutation_kind_count = COUNT_OF(mutation_kinds);

void addressee_note(struct addressee *bot, enum message_type type, struct span line)
{
    if (type == GB_INITED)
        span_copy(message_value(line, SPAN("BotId")), bot->id, sizeof bot->id);
    else if (type == GB_SLF)
        span_copy(message_value(line, SPAN("Name")), bot->name, sizeof bot->name);
}

struct span mutation_text(const struct mutation_kind *kind, const char *bot_name)
{
    if (kind->value == NULL)
        return SPAN("");
    return span_of(kind->value == OWN_NAME ? bot_name : kind->value);
}

/* Gives the attribute that value or, with NULL, removes it. False if the line lacks it. */
static bool edit_attribute(struct buffer *line, struct span name, const struct span *value)
{
    const struct span whole = buffer_span(line);
    struct span rest = whole;
    const char *start = whole.data + message_word(whole).size;

    for (struct attribute found; message_next_attribute(&rest, &found); start = rest.data) {
        if (!span_equal_nocase(found.name, name))
            continue;
        const char *const end = value != NULL ? found.value.data + found.value.size : rest.data;
        struct buffer edited = {0};

        buffer_append(&edited,
                      span_head(whole, (size_t)((value ? found.value.data : start) - whole.data)));
        buffer_append(&edited, value != NULL ? *value : SPAN(""));
        buffer_append(&edited, span_skip(whole, (size_t)(end - whole.data)));
        buffer_free(line);
        *line = edited;
        return true;
    }
    return false;
}

static void append_value(const struct mutation_kind *kind, const struct addressee *bot,
                         struct span line, struct buffer *out)
{
    if (kind->value == VICTIM)
        buffer_append(out,
                      kind->type == GB_KIL ? message_value(line, SPAN("Id")) : span_of(bot->id));
    else if (kind->value == CORPSE) /* Ids start with the level's name. */
        buffer_printf(out, "%.*s.GBxPawn", (int)strcspn(bot->id, "."), bot->id);
    else
        buffer_append(out, mutation_text(kind, bot->name));
}

bool mutation_edit(const struct mutation_kind *kind, const struct addressee *bot,
                   struct buffer *line)
{
    struct buffer value = {0};
    bool is_changed = false;

    /* A bot is always told of what it holds. */
    if (bot->id[0] == '\0' ||
        span_equal(message_value(buffer_span(line), SPAN("Holder")), span_of(bot->id)))
        return false;
    if (kind->effect == EFFECT_REMOVE) {
        line->size = 0;
        return true;
    }
    append_value(kind, bot, buffer_span(line), &value);
    const struct span text = buffer_span(&value);

    for (struct span rest = span_of(kind->names), name; rest.size > 0;) {
        span_cut(&rest, ' ', &name);
        is_changed |= edit_attribute(line, name, kind->value != NULL ? &text : NULL);
    }
    /* What has no place is out of sight. */
    if (is_changed && strstr(kind->names, "Location") != NULL)
        edit_attribute(line, SPAN("Visible"), (struct span[]){SPAN("False")});
    buffer_free(&value);
    return is_changed;
}
