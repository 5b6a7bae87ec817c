/*
 * The one list of weapons and items. Every weapon of every dialect has a name here. Those of
 * UT2004 also have the numbers of v3369's scripts, in Unreal units and game seconds.
 */
#ifndef GBTAPE_GAME_CATALOGUE_H
#define GBTAPE_GAME_CATALOGUE_H

#include "lib/util/span.h"

enum category {
    CATEGORY_OTHER,
    CATEGORY_WEAPON,
    CATEGORY_AMMO,
    CATEGORY_HEALTH,
    CATEGORY_ARMOUR,
    CATEGORY_ADRENALINE,
    CATEGORY_POWER_UP,
};

struct damage_type {
    const char *class_name;
    const char *death_text;
    bool is_from_weapon;
    bool is_from_world;
    bool is_bullet;
    bool is_flaming;
    bool ignores_armour;
};

extern const struct damage_type plain_damage, falling_damage, lava_damage;

/* What leaves a weapon: a projectile, or a bullet or beam that arrives at once. */
struct shot_type {
    const struct damage_type *damage_type;
    int damage;
    int damage_scatter; /* up to this much more, at random */
    double momentum;    /* the speed that it gives to a player */
    double blast_radius;

    /* If it arrives at once. */
    double range;
    const struct damage_type *head_damage_type; /* a hit on the head then does twice as much */
    const struct shot_type *combo;              /* what a shock core that it hits turns into */

    /* If it is a projectile. */
    const char *class_name;
    double speed;
    double acceleration;
    double top_speed;
    double upward_speed;
    double lifetime;
    double rest_time; /* if it sticks where it lands, and goes off this much later */
    bool falls;
    int bounces;
    bool starts_combo;
    int blast_waves; /* more than the one blast, each wider than the last */
    int fragments;   /* that fly on from the blast */
    const struct shot_type *fragment;
};

enum fire_kind {
    FIRE_NOT_MODELLED,
    FIRE_ZOOM,
    FIRE_SHOTS,
    FIRE_SHIELD,
    FIRE_BEACON,
    FIRE_TRANSLOCATE,
};

struct fire_mode {
    enum fire_kind kind;
    const struct shot_type *shot;
    double interval;
    double wind_up;
    int ammo_per_shot;
    int pellets;   /* if more than one */
    double spread; /* as a share of the distance */
    double spread_growth, most_spread;
    double aim_error; /* as an angle, before the factors of skill and motion */

    /* A mode that charges fires when the trigger is let go. */
    double full_charge_time;
    double longest_hold; /* after which it fires by itself; 0 for never */
    int most_loads;      /* each is one more shot, or makes the one shot bigger */
    int charge_damage;   /* that a full charge adds */
    double charge_speed; /* likewise */
};

struct ammo_type {
    const char *class_name;
    const char *pickup_class; /* NULL if no box has it */
    int at_first;
    int most;
    int in_a_box;
};

/* How a box of the Explosive Ammo mutator goes off: some rounds fly, and the rest explode. */
struct explosive {
    const struct damage_type *blast_type;
    double radius;     /* at most; 0 if it has no blast */
    int weapon_damage; /* the most that one hit of that type does when the weapon fires it */
    int damage_per_round;
    double radius_per_round; /* 0 if the radius is fixed */
    int fewest_launched, most_launched;
    const struct shot_type *shots[2]; /* seven in ten are the first, if there is a second */
};

enum weapon_tier { TIER_TOOL, TIER_HANDED_OUT, TIER_FOUND };

enum { FIRE_MODE_COUNT = 2 };

struct weapon {
    const char *name;       /* as players call it */
    const char *name_parts; /* by which its classes are known, with '|' between them */
    enum weapon_tier tier;
    bool is_super; /* it comes late and seldom, and never stays */

    /* For a weapon of UT2004. */
    const char *class_name;
    const char *pickup_class;
    double rating;                          /* the game's own idea of which is best */
    struct ammo_type ammo[FIRE_MODE_COUNT]; /* the second only if that mode has its own */
    struct fire_mode modes[FIRE_MODE_COUNT];
    const struct explosive *explosive;
};

/* A class is of the first weapon whose name parts it has, so the order matters. */
enum weapon_kind {
    AVRIL,
    GRENADE_LAUNCHER,
    MINE_LAYER,
    SUPER_SHOCK_RIFLE,
    INSTAGIB_RIFLE,
    SHOCK_RIFLE,
    ASSAULT_RIFLE,
    BIO_RIFLE,
    FLAK_CANNON,
    LINK_GUN,
    MINIGUN,
    ROCKET_LAUNCHER,
    SNIPER_RIFLE,
    LIGHTNING_GUN,
    SHIELD_GUN,
    REDEEMER,
    ION_PAINTER,
    TRANSLOCATOR,
    BALL_LAUNCHER,
    ENFORCER,
    IMPACT_HAMMER,
    STINGER,
    WEAPON_COUNT,
    NO_WEAPON = WEAPON_COUNT
};

extern const struct weapon weapons[WEAPON_COUNT];

/* An item that is neither a weapon nor ammo. */
struct supply {
    const char *pickup_class;
    enum category category;
    int amount;
    int limit; /* of what it fills */
    int respawn_time;
    int radius;
    bool comes_late; /* it first appears half a minute into the match */
};

enum supply_kind {
    HEALTH_VIAL,
    HEALTH_KEG,
    HEALTH_PACK,
    SUPER_SHIELD,
    SMALL_SHIELD,
    ADRENALINE_PILL,
    DOUBLE_DAMAGE,
    SUPPLY_COUNT
};

extern const struct supply supplies[SUPPLY_COUNT];

/* The name as it is spelled here, if a weapon, a box of ammo or a supply has it; otherwise NULL. */
const char *catalogue_find_pickup(struct span class_name);

#endif
