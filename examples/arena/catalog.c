#include "examples/arena/catalog.h"

#include "examples/arena/level.h"

#define CLASSES(weapon, ammo, damage)                                                              \
    .id = LEVEL_NAME "." weapon, .class = "XWeapons." weapon, .ammo_class = "XWeapons." ammo,      \
    .damage_type = "XWeapons.DamType" damage

/* clang-format off */
const struct weapon weapons[WEAPON_COUNT] = {
    [ASSAULT_RIFLE] = {
        CLASSES("AssaultRifle", "AssaultAmmo", "AssaultBullet"),
        .damage = 7, .pellets = 1, .spread = 60, .reload_ticks = 3, .fires_bullets = true,
        .most_ammo = 200,
    },
    [MINIGUN] = {
        CLASSES("Minigun", "MinigunAmmo", "MinigunBullet"),
        .damage = 8, .pellets = 1, .spread = 70, .reload_ticks = 2, .fires_bullets = true,
        .most_ammo = 300,
        .explosion = {"XWeapons.DamTypeMinigunBullet", 150, 17, 26, 50},
    },
    [SHOCK_RIFLE] = {
        CLASSES("ShockRifle", "ShockAmmo", "ShockBeam"),
        .damage = 45, .pellets = 1, .spread = 65, .reload_ticks = 14,
        .most_ammo = 50,
        .explosion = {"XWeapons.DamTypeShockCombo", 300, 45, 6, 10},
    },
    [LIGHTNING_GUN] = {
        CLASSES("SniperRifle", "SniperAmmo", "SniperShot"),
        .damage = 70, .pellets = 1, .spread = 45, .reload_ticks = 30,
        .most_ammo = 40,
        .explosion = {"XWeapons.DamTypeSniperShot", 400, 70, 6, 10},
    },
    [LINK_GUN] = {
        CLASSES("LinkGun", "LinkAmmo", "LinkPlasma"),
        .projectile_class = "XWeapons.LinkProjectile", .speed = 1000,
        .damage = 30, .pellets = 1, .spread = 40, .reload_ticks = 4,
        .most_ammo = 220,
        .explosion = {"XWeapons.DamTypeLinkPlasma", 0, 15, 0, 24},
    },
    [FLAK_CANNON] = {
        CLASSES("FlakCannon", "FlakAmmo", "FlakChunk"),
        .projectile_class = "XWeapons.FlakChunk", .speed = 2500,
        .damage = 13, .pellets = 9, .spread = 90, .reload_ticks = 18,
        .most_ammo = 35,
        .explosion = {"XWeapons.DamTypeFlakShell", 220, 45, 6, 10},
    },
    [ROCKET_LAUNCHER] = {
        CLASSES("RocketLauncher", "RocketAmmo", "Rocket"),
        .projectile_class = "XWeapons.RocketProj", .speed = 1350, .blast_radius = 220,
        .damage = 90, .pellets = 1, .spread = 30, .reload_ticks = 18,
        .most_ammo = 30,
        .explosion = {"XWeapons.DamTypeRocket", 220, 45, 0, 3},
    },
};

#define WEAPON(letter, kind, name, rounds) \
    {letter, CATEGORY_WEAPON, "XWeapons." name "Pickup", rounds, .weapon = (kind)}
#define AMMO(letter, kind, name, rounds) \
    {letter, CATEGORY_AMMO, "XWeapons." name "AmmoPickup", rounds, .weapon = (kind), \
     .explosive_class = "ExplosiveAmmo.Explosive" name "AmmoPickup"}

const struct item_type item_types[ITEM_TYPE_COUNT] = {
    WEAPON('G', ASSAULT_RIFLE, "AssaultRifle", 100),
    WEAPON('M', MINIGUN, "Minigun", 150),
    WEAPON('S', SHOCK_RIFLE, "ShockRifle", 20),
    WEAPON('L', LIGHTNING_GUN, "SniperRifle", 15),
    WEAPON('K', LINK_GUN, "LinkGun", 70),
    WEAPON('F', FLAK_CANNON, "FlakCannon", 15),
    WEAPON('R', ROCKET_LAUNCHER, "RocketLauncher", 12),
    AMMO('m', MINIGUN, "Minigun", 50),
    AMMO('s', SHOCK_RIFLE, "Shock", 10),
    AMMO('l', LIGHTNING_GUN, "Sniper", 10),
    AMMO('k', LINK_GUN, "Link", 50),
    AMMO('f', FLAK_CANNON, "Flak", 10),
    AMMO('r', ROCKET_LAUNCHER, "Rocket", 9),
    {'H', CATEGORY_HEALTH, "XPickups.HealthPack", 25, .limit = 100},
    {'v', CATEGORY_HEALTH, "XPickups.MiniHealthPack", 5, .limit = 199},
    {'A', CATEGORY_SHIELD, "XPickups.ShieldPack", 50, .limit = 50},
    {'n', CATEGORY_ADRENALINE, "XPickups.AdrenalinePickup", 2, .limit = 100},
};
/* clang-format on */

const struct item_type *item_type_for_mark(char mark)
{
    for (size_t i = 0; i < ITEM_TYPE_COUNT; i++)
        if (item_types[i].mark == mark)
            return &item_types[i];
    return NULL;
}

const char *item_type_class(const struct item_type *item_type, bool has_explosive_ammo)
{
    return has_explosive_ammo && item_type->explosive_class ? item_type->explosive_class
                                                            : item_type->class;
}
