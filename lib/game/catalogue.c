#include "lib/game/catalogue.h"

/* clang-format off */
const struct damage_type
    plain_damage = {"Engine.DamageType", .death_text = "%o was killed by %k."},
    falling_damage = {"Engine.Fell", "%k pushed %o over the edge.", .is_from_world = true},
    lava_damage = {"Engine.FellLava", "%k made %o take a deadly swim.", .is_from_world = true};

#define STOCK(name, text) "XWeapons.DamType" name, text, .is_from_weapon = true
#define OTHER(name, text) name, text, .is_from_weapon = true

static const struct damage_type
    shield_impact = {STOCK("ShieldImpact", "%o was pulverized by %k's shield gun.")},
    assault_bullet = {STOCK("AssaultBullet", "%o was ventilated by %k's assault rifle."),
                      .is_bullet = true},
    assault_grenade = {STOCK("AssaultGrenade", "%o tried to juggle %k's grenade.")},
    bio_slime = {STOCK("BioGlob", "%o was slimed by %k's bio-rifle.")},
    shock_beam = {STOCK("ShockBeam", "%o was fatally enlightened by %k's shock beam.")},
    shock_ball = {STOCK("ShockBall", "%o was wasted by %k's shock core.")},
    shock_combo = {STOCK("ShockCombo", "%o couldn't avoid the blast from %k's shock combo.")},
    link_plasma = {STOCK("LinkPlasma", "%o was served an extra helping of %k's plasma.")},
    link_shaft = {STOCK("LinkShaft", "%o was carved up by %k's green shaft.")},
    minigun_bullet = {STOCK("MinigunBullet", "%o was mowed down by %k's minigun."),
                      .is_bullet = true},
    minigun_alt = {STOCK("MinigunAlt", "%o was mowed down by %k's minigun."), .is_bullet = true},
    flak_chunk = {STOCK("FlakChunk", "%o was shredded by %k's flak cannon."), .is_bullet = true},
    flak_shell = {STOCK("FlakShell", "%o was ripped to shreds by %k's shrapnel.")},
    rocket_blast = {STOCK("Rocket", "%o rode %k's rocket into oblivion."), .is_flaming = true},
    lightning = {STOCK("SniperShot", "%o rode %k's lightning.")},
    lightning_to_head = {STOCK("SniperHeadShot",
                               "%o's cranium was made extra crispy by %k's lightning gun.")},
    redeemer_blast = {STOCK("Redeemer", "%o was PULVERIZED by %k!"), .ignores_armour = true},
    sniper_bullet = {OTHER("UTClassic.DamTypeClassicSniper", "%k put a hole in %o"),
                     .is_bullet = true},
    sniper_to_head = {OTHER("UTClassic.DamTypeClassicHeadshot", "%k put a bullet in %o's skull."),
                      .is_bullet = true},
    /* Analysis knows these by their class alone. */
    avril_blast = {.class_name = "Onslaught.DamTypeONSAVRiLRocket"},
    sticky_blast = {.class_name = "Onslaught.DamTypeONSGrenade"},
    mine_blast = {.class_name = "Onslaught.DamTypeONSMine"};

static const struct shot_type
    hammer = {&shield_impact, 40, .momentum = 650, .range = 112},
    rifle_round = {&assault_bullet, 7, .range = 10000},
    grenade = {&assault_grenade, 70, .momentum = 750, .blast_radius = 220,
               .class_name = "XWeapons.Grenade", .speed = 850, .lifetime = 2, .falls = true,
               .bounces = 100},
    glob = {&bio_slime, 39, .momentum = 400, .blast_radius = 120, .class_name = "XWeapons.BioGlob",
            .speed = 2000, .lifetime = 20, .rest_time = 2.25, .falls = true},
    combo = {&shock_combo, 200, .momentum = 1500, .blast_radius = 275},
    beam = {&shock_beam, 45, .momentum = 600, .range = 17000, .combo = &combo},
    core = {&shock_ball, 45, .momentum = 700, .blast_radius = 150,
            .class_name = "XWeapons.ShockProjectile", .speed = 1150, .lifetime = 10,
            .starts_combo = true},
    plasma = {&link_plasma, 30, .class_name = "XWeapons.LinkProjectile", .speed = 1000,
              .acceleration = 3000, .top_speed = 4000, .lifetime = 3},
    shaft = {&link_shaft, 9, .momentum = 20, .range = 1100},
    fast_round = {&minigun_bullet, 7, .damage_scatter = 1, .range = 10000},
    slow_round = {&minigun_alt, 14, .damage_scatter = 2, .range = 10000},
    chunk = {&flak_chunk, 13, .momentum = 100, .class_name = "XWeapons.FlakChunk", .speed = 2500,
             .lifetime = 2.7, .bounces = 1},
    shell = {&flak_shell, 90, .momentum = 750, .blast_radius = 220,
             .class_name = "XWeapons.FlakShell", .speed = 1200, .upward_speed = 225, .lifetime = 6,
             .falls = true, .fragments = 6, .fragment = &chunk},
    rocket = {&rocket_blast, 90, .momentum = 500, .blast_radius = 220,
              .class_name = "XWeapons.RocketProj", .speed = 1350, .lifetime = 8},
    bolt = {&lightning, 70, .range = 17000, .head_damage_type = &lightning_to_head},
    sniper_round = {&sniper_bullet, 60, .range = 17000, .head_damage_type = &sniper_to_head},
    warhead = {&redeemer_blast, 250, .momentum = 2000, .blast_radius = 2000,
               .class_name = "XWeapons.RedeemerProjectile", .speed = 1000, .lifetime = 20,
               .blast_waves = 6},
    beacon = {.class_name = "XWeapons.TransBeacon", .speed = 1200, .lifetime = 1e9,
              .rest_time = 1e9, .falls = true},
    /* From exploding ammo. */
    stray_round = {&minigun_bullet, 17, .range = 10000},
    stray_beam = {&shock_beam, 17, .range = 10000};

#define SHOTS(fired, seconds, error) \
    FIRE_SHOTS, &(fired), seconds, .ammo_per_shot = 1, .aim_error = (error)
#define CLASSES(package, name) .class_name = package "." name, package "." name "Pickup"
#define AMMO(package, name, ...) \
    {package "." name "Ammo", package "." name "AmmoPickup", __VA_ARGS__}
#define EXPLOSIVE(...) .explosive = &(const struct explosive){__VA_ARGS__}

const struct weapon weapons[WEAPON_COUNT] = {
    [SHIELD_GUN] = {
        "Shield Gun", "ShieldGun|ShieldImpact", TIER_TOOL, CLASSES("XWeapons", "ShieldGun"), 0.35,
        .ammo = {{"XWeapons.ShieldAmmo", NULL, 100, 100, 0}},
        .modes = {{FIRE_SHOTS, &hammer, 0.6, .aim_error = 600, .full_charge_time = 2.5,
                   .charge_damage = 110},
                  {FIRE_SHIELD, .interval = 1, .ammo_per_shot = 15}}},
    [ASSAULT_RIFLE] = {
        "Assault Rifle", "Assault", TIER_HANDED_OUT, CLASSES("XWeapons", "AssaultRifle"), 0.4,
        .ammo = {AMMO("XWeapons", "Assault", 100, 200, 50),
                 {"XWeapons.GrenadeAmmo", NULL, 4, 8, 4}},
        .modes = {{SHOTS(rifle_round, 0.16, 800), .spread = 0.02, .spread_growth = 0.02,
                   .most_spread = 0.12},
                  {SHOTS(grenade, 1, 600), .full_charge_time = 1, .charge_speed = 750}},
        EXPLOSIVE(&assault_grenade, 220, 70, 8, 0, 26, 50, {&stray_round})},
    [BIO_RIFLE] = {
        "Bio Rifle", "Bio", TIER_FOUND, CLASSES("XWeapons", "BioRifle"), 0.55,
        .ammo = {AMMO("XWeapons", "Bio", 20, 50, 20)},
        .modes = {{SHOTS(glob, 0.33, 600)},
                  {SHOTS(glob, 0.33, 600), .full_charge_time = 2.25, .most_loads = 10,
                   .charge_damage = 171}},
        EXPLOSIVE(&bio_slime, 0, 0, 0, 0, 20, 20, {&glob})},
    [SHOCK_RIFLE] = {
        "Shock Rifle", "Shock", TIER_FOUND, CLASSES("XWeapons", "ShockRifle"), 0.63,
        .ammo = {AMMO("XWeapons", "Shock", 20, 50, 10)},
        .modes = {{SHOTS(beam, 0.7, 700)}, {SHOTS(core, 0.6, 600)}},
        EXPLOSIVE(&shock_combo, 600, 200, 45, 150, 6, 10, {&stray_beam, &core})},
    [LINK_GUN] = {
        "Link Gun", "Link", TIER_FOUND, CLASSES("XWeapons", "LinkGun"), 0.68,
        .ammo = {AMMO("XWeapons", "Link", 70, 220, 50)},
        .modes = {{FIRE_SHOTS, &plasma, 0.2, .ammo_per_shot = 2, .aim_error = 600},
                  {SHOTS(shaft, 0.12, 600)}},
        EXPLOSIVE(&link_plasma, 0, 0, 0, 0, 0, 24, {&plasma})},
    [MINIGUN] = {
        "Minigun", "Minigun", TIER_FOUND, CLASSES("XWeapons", "Minigun"), 0.71,
        .ammo = {AMMO("XWeapons", "Minigun", 150, 300, 50)},
        .modes = {{SHOTS(fast_round, 1.0 / 15, 900), .wind_up = 0.27, .spread = 0.08},
                  {SHOTS(slow_round, 0.2, 900), .wind_up = 0.15, .spread = 0.03}},
        EXPLOSIVE(&minigun_bullet, 150, 17, 17, 0, 26, 50, {&stray_round})},
    [FLAK_CANNON] = {
        "Flak Cannon", "Flak", TIER_FOUND, CLASSES("XWeapons", "FlakCannon"), 0.75,
        .ammo = {AMMO("XWeapons", "Flak", 15, 35, 10)},
        .modes = {{SHOTS(chunk, 0.895, 600), .pellets = 9, .spread = 0.12},
                  {SHOTS(shell, 1.11, 600)}},
        EXPLOSIVE(&flak_shell, 220, 90, 45, 0, 6, 10, {&chunk, &shell})},
    [ROCKET_LAUNCHER] = {
        "Rocket Launcher", "Rocket|UTDmgType_Grenade|HeroGrenade", TIER_FOUND,
        CLASSES("XWeapons", "RocketLauncher"), 0.78,
        .ammo = {AMMO("XWeapons", "Rocket", 12, 30, 9)},
        .modes = {{SHOTS(rocket, 0.9, 600)},
                  {SHOTS(rocket, 0.95, 600), .full_charge_time = 1.9, .longest_hold = 2.3,
                   .most_loads = 3}},
        EXPLOSIVE(&rocket_blast, 220, 90, 45, 0, 0, 3, {&rocket})},
    [LIGHTNING_GUN] = {
        "Lightning Gun", "Sniper", TIER_FOUND, CLASSES("XWeapons", "SniperRifle"), 0.69,
        .ammo = {AMMO("XWeapons", "Sniper", 15, 40, 10)},
        .modes = {{SHOTS(bolt, 1.6, 850)}, {.kind = FIRE_ZOOM}},
        EXPLOSIVE(&lightning, 400, 70, 70, 0, 6, 10, {&bolt})},
    [SNIPER_RIFLE] = {
        "Sniper Rifle", "ClassicSniper|ClassicHeadshot|_Sniper", TIER_FOUND,
        CLASSES("UTClassic", "ClassicSniperRifle"), 0.69,
        .ammo = {AMMO("UTClassic", "ClassicSniper", 15, 35, 10)},
        .modes = {{SHOTS(sniper_round, 1.33, 850)}, {.kind = FIRE_ZOOM}},
        EXPLOSIVE(&sniper_bullet, 400, 60, 60, 0, 6, 10, {&sniper_round})},
    [REDEEMER] = {
        "Redeemer", "Redeemer", TIER_FOUND, CLASSES("XWeapons", "Redeemer"), 1.5,
        .is_super = true, .ammo = {{"XWeapons.RedeemerAmmo", NULL, 1, 1, 0}},
        .modes = {{SHOTS(warhead, 1, 600)}, {SHOTS(warhead, 1, 600)}}},
    [TRANSLOCATOR] = {
        "Translocator", "TransLauncher|TransPickup|Translocat|TeleFrag", TIER_TOOL,
        .class_name = "XWeapons.TransLauncher", "XWeapons.Transpickup", -1,
        .ammo = {{"XWeapons.TransAmmo", NULL, 5, 5, 0}},
        .modes = {{FIRE_BEACON, &beacon, 0.25, .aim_error = 600},
                  {FIRE_TRANSLOCATE, .interval = 0.25}}},

    /* These can be carried, but the world does not fire them. */
    [ION_PAINTER] = {
        "Ion Painter", "Painter|IonBlast", TIER_TOOL, CLASSES("XWeapons", "Painter"),
        .is_super = true, .ammo = {{"XWeapons.BallAmmo", NULL, 1, 1, 0}}},
    [AVRIL] = {
        "AVRiL", "AVRiL", TIER_FOUND, CLASSES("Onslaught", "ONSAVRiL"),
        .ammo = {AMMO("Onslaught", "ONSAVRiL", 5, 25, 5)},
        EXPLOSIVE(&avril_blast, 150, .weapon_damage = 125)},
    [GRENADE_LAUNCHER] = {
        "Grenade Launcher", "ONSGrenade", TIER_FOUND,
        .class_name = "Onslaught.ONSGrenadeLauncher", "Onslaught.ONSGrenadePickup",
        .ammo = {AMMO("Onslaught", "ONSGrenade", 10, 50, 5)},
        EXPLOSIVE(&sticky_blast, 175, .weapon_damage = 100)},
    [MINE_LAYER] = {
        "Mine Layer", "ONSMine", TIER_FOUND, CLASSES("Onslaught", "ONSMineLayer"),
        .ammo = {AMMO("Onslaught", "ONSMine", 4, 25, 8)},
        EXPLOSIVE(&mine_blast, 250, .weapon_damage = 95)},

    /* These have only a name. */
    [SUPER_SHOCK_RIFLE] = {"Super Shock Rifle", "SuperShock", .tier = TIER_FOUND},
    [BALL_LAUNCHER] = {"Ball Launcher", "BallLauncher", .tier = TIER_TOOL},
    [INSTAGIB_RIFLE] = {"Instagib Rifle", "Instagib", .tier = TIER_FOUND},
    [ENFORCER] = {"Enforcer", "Enforcer", .tier = TIER_HANDED_OUT},
    [IMPACT_HAMMER] = {"Impact Hammer", "ImpactHammer|_EMP", .tier = TIER_TOOL},
    [STINGER] = {"Stinger", "Stinger", .tier = TIER_FOUND},
};

const struct supply supplies[SUPPLY_COUNT] = {
    [HEALTH_VIAL] = {"XPickups.MiniHealthPack", CATEGORY_HEALTH, 5, 199, 30, 24, false},
    [HEALTH_KEG] = {"XPickups.SuperHealthPack", CATEGORY_HEALTH, 100, 199, 60, 42, true},
    [HEALTH_PACK] = {"XPickups.HealthPack", CATEGORY_HEALTH, 25, 100, 30, 32, false},
    [SUPER_SHIELD] = {"XPickups.SuperShieldPack", CATEGORY_ARMOUR, 100, 150, 60, 32, true},
    [SMALL_SHIELD] = {"XPickups.ShieldPack", CATEGORY_ARMOUR, 50, 150, 30, 32, true},
    [ADRENALINE_PILL] = {"XPickups.AdrenalinePickup", CATEGORY_ADRENALINE, 2, 100, 30, 32, false},
    [DOUBLE_DAMAGE] = {"XPickups.UDamagePack", CATEGORY_POWER_UP, 0, 0, 90, 32, true},
};
/* clang-format on */

static bool is_named(const char *known, struct span name)
{
    return known != NULL && span_equal_nocase(span_of(known), name);
}

const char *catalogue_find_pickup(struct span class_name)
{
    for (size_t i = 0; i < WEAPON_COUNT; i++) {
        if (is_named(weapons[i].pickup_class, class_name))
            return weapons[i].pickup_class;
        if (is_named(weapons[i].ammo[0].pickup_class, class_name))
            return weapons[i].ammo[0].pickup_class;
    }
    for (size_t i = 0; i < SUPPLY_COUNT; i++)
        if (is_named(supplies[i].pickup_class, class_name))
            return supplies[i].pickup_class;
    return NULL;
}
