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

static const struct meaning weapons[] = {
    {"World", "Fell|Lava|Drowned|Burn|Corroded|Depressurized|Crushed|Slime|KillZ|ConvoyGibbed|"
              "SpaceDeath|IonVolume"},
    {"Vehicle", "Vehicle|Pancake|Roadkill|RanOver|Turret|Tank|AttackCraft|HoverBike|SpaceFighter|"
                "Sentinel|DamTypeMAS|DamTypePRV|ONSRV|ONSWeb|ONSChainGun|SkyMine|ChargingBeam"},
    {"AVRiL", "AVRiL"},
    {"Grenade Launcher", "ONSGrenade"},
    {"Mine Layer", "ONSMine"},
    {"Super Shock Rifle", "SuperShock"},
    {"Instagib Rifle", "Instagib"},
    {"Shock Rifle", "Shock"},
    {"Assault Rifle", "Assault"},
    {"Bio Rifle", "Bio"},
    {"Flak Cannon", "Flak"},
    {"Link Gun", "Link"},
    {"Minigun", "Minigun"},
    {"Rocket Launcher", "Rocket|UTDmgType_Grenade|HeroGrenade"},
    {"Sniper Rifle", "ClassicSniper|ClassicHeadshot|_Sniper"},
    {"Lightning Gun", "Sniper"},
    {"Shield Gun", "ShieldGun|ShieldImpact"},
    {"Redeemer", "Redeemer"},
    {"Ion Painter", "Painter|IonBlast"},
    {"Translocator", "TransLauncher|Translocat|TeleFrag"},
    {"Ball Launcher", "BallLauncher"},
    {"Enforcer", "Enforcer"},
    {"Impact Hammer", "ImpactHammer|_EMP"},
    {"Stinger", "Stinger"},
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

/* The mutator's formulas with the defaults of UT2004 v3369. */
static const struct explosive explosives[] = {
    {"ONSAVRiL", "DamTypeONSAVRiLRocket", 150, 125},
    {"ONSGrenade", "DamTypeONSGrenade", 175, 100},
    {"ONSMine", "DamTypeONSMine", 250, 95},
    {"Rocket", "DamTypeRocket", 220, 90},
    {"Flak", "DamTypeFlakShell", 220, 90},
    {"Link", "", 0, 0},
    {"Shock", "DamTypeShockCombo", 600, 200},
    {"Bio", "", 0, 0},
    {"Assault", "DamTypeAssaultGrenade", 220, 70},
    {"Minigun", "DamTypeMinigunBullet", 150, 17},
    {"ClassicSniper", "DamTypeClassicSniper", 400, 60},
    {"Sniper", "DamTypeSniperShot", 400, 70},
};

static bool has_meaning(struct span text, const struct meaning *meaning)
{
    for (struct span parts = span_of(meaning->parts), part; parts.size > 0;) {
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
        if (has_meaning(text, &categories[order[i]]))
            return order[i];
    return CATEGORY_OTHER;
}

const char *category_name(enum category category)
{
    return categories[category].word;
}

static const struct explosive *find_explosive(struct span name)
{
    if (!span_contains_nocase(name, SPAN("Explosive")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(explosives); i++)
        if (span_contains_nocase(name, span_of(explosives[i].kind)))
            return &explosives[i];
    return NULL;
}

int weapon_tier(const char *weapon)
{
    static const struct meaning tools = {"",
                                         "Shield Gun|Translocator|Ball Launcher|Hammer|Painter"};
    static const struct meaning handed_out = {"", "Assault Rifle|Enforcer"};

    if (has_meaning(span_of(weapon), &tools))
        return 0;
    return has_meaning(span_of(weapon), &handed_out) ? 1 : 2;
}

struct game_class class_describe(const char *name)
{
    const char *const dot = strrchr(name, '.');
    const struct span short_name = span_of(dot ? dot + 1 : name);
    size_t weapon = 0;

    while (weapon < COUNT_OF(weapons) && !has_meaning(short_name, &weapons[weapon]))
        weapon++;
    return (struct game_class){
        .name = name,
        .short_name = short_name.data,
        .weapon = weapon < COUNT_OF(weapons) ? weapons[weapon].word : short_name.data,
        .is_world = weapon == 0,
        .category = category_from(short_name),
        .explosive = find_explosive(short_name),
    };
}
