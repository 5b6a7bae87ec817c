/*
 * Mutators subclass the stock classes and keep their names as a part of the new ones, and a held
 * weapon is named after its class. So the tables match parts of names; the first match wins.
 */
#include "lib/game/classes.h"

#include "lib/util/alloc.h"

struct meaning {
    const char *word;
    const char *parts; /* with '|' between them */
};

/* Causes of damage that are no weapon in the hand. The first is the world. */
static const struct meaning other_causes[] = {
    {"World", "Fell|Lava|Drowned|Burn|Corroded|Depressurized|Crushed|Slime|KillZ|ConvoyGibbed|"
              "SpaceDeath|IonVolume"},
    {"Vehicle", "Vehicle|Pancake|Roadkill|RanOver|Turret|Tank|AttackCraft|HoverBike|SpaceFighter|"
                "Sentinel|DamTypeMAS|DamTypePRV|ONSRV|ONSWeb|ONSChainGun|SkyMine|ChargingBeam"},
};

static const struct meaning categories[] = {
    [CATEGORY_OTHER] = {"other", ""},
    [CATEGORY_WEAPON] = {"weapon", "Weapon|UTWeap|Gun|Rifle|Cannon|Launcher|Redeemer|Painter|"
                                   "Enforcer|Hammer|Stinger|Trans|AVRiLPickup|GrenadePickup|Layer"},
    [CATEGORY_AMMO] = {"ammo", "Ammo"},
    [CATEGORY_HEALTH] = {"health", "Health|MedBox"},
    [CATEGORY_ARMOUR] = {"armour", "Armor|Shield|Helmet|ThighPad|Vest"},
    [CATEGORY_ADRENALINE] = {"adrenaline", "Adrenaline"},
    [CATEGORY_POWER_UP] = {"power-up", "UDamage|Berserk|Invisib|Invulnerab|JumpBoots"},
};

static bool has_any_part(struct span text, const char *all_parts)
{
    for (struct span parts = span_of(all_parts), part; parts.size > 0;) {
        span_cut(&parts, '|', &part);
        if (span_contains_nocase(text, part))
            return true;
    }
    return false;
}

enum category category_from(struct span text)
{
    /* MinigunAmmoPickup is no gun, and ShieldGunPickup no shield. */
    static const enum category order[] = {CATEGORY_AMMO,   CATEGORY_HEALTH,     CATEGORY_WEAPON,
                                          CATEGORY_ARMOUR, CATEGORY_ADRENALINE, CATEGORY_POWER_UP};

    for (size_t i = 0; i < COUNT_OF(order); i++)
        if (has_any_part(text, categories[order[i]].parts))
            return order[i];
    return CATEGORY_OTHER;
}

const char *category_name(enum category category)
{
    return categories[category].word;
}

int weapon_tier(const char *weapon)
{
    for (size_t i = 0; i < WEAPON_COUNT; i++)
        if (strcmp(weapons[i].name, weapon) == 0)
            return (int)weapons[i].tier;
    return TIER_FOUND;
}

const char *class_short_name(const char *name)
{
    const char *const dot = strrchr(name, '.');

    return dot ? dot + 1 : name;
}

struct game_class class_describe(const char *name)
{
    const struct span short_name = span_of(class_short_name(name));
    struct game_class described = {.name = name,
                                   .short_name = short_name.data,
                                   .weapon = short_name.data,
                                   .weapon_kind = NO_WEAPON,
                                   .category = category_from(short_name)};

    for (size_t i = 0; i < COUNT_OF(other_causes); i++) {
        if (has_any_part(short_name, other_causes[i].parts)) {
            described.weapon = other_causes[i].word;
            described.is_world = i == 0;
            return described;
        }
    }
    for (enum weapon_kind kind = 0; kind < WEAPON_COUNT; kind++) {
        if (has_any_part(short_name, weapons[kind].name_parts)) {
            described.weapon = weapons[kind].name;
            described.weapon_kind = kind;
            if (span_contains_nocase(short_name, SPAN("Explosive")))
                described.explosive = weapons[kind].explosive;
            break;
        }
    }
    return described;
}

const struct supply *class_supply(const struct game_class *type)
{
    for (size_t i = 0; i < SUPPLY_COUNT; i++)
        if (span_contains_nocase(span_of(type->short_name),
                                 span_of(class_short_name(supplies[i].pickup_class))))
            return &supplies[i];
    return NULL;
}
