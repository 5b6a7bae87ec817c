/* The weapons and pickups. The classes are UT2004's, and the figures are near to its own. */
#ifndef GBTAPE_EXAMPLES_ARENA_CATALOG_H
#define GBTAPE_EXAMPLES_ARENA_CATALOG_H

#include <stdbool.h>
#include <stddef.h>

enum weapon_kind {
    ASSAULT_RIFLE,
    MINIGUN,
    SHOCK_RIFLE,
    LIGHTNING_GUN,
    LINK_GUN,
    FLAK_CANNON,
    ROCKET_LAUNCHER,
    WEAPON_COUNT
};

/* What a box of the weapon's ammo does under the Explosive Ammo mutator. */
struct explosion {
    const char *damage_type;
    int radius;
    int damage_per_round; /* at the centre, for each round that does not fly off */
    int fewest_launched;
    int most_launched;
};

struct weapon {
    const char *id;
    const char *class;
    const char *ammo_class;
    const char *damage_type;
    const char *projectile_class; /* NULL if its shots arrive at once */
    int damage;
    int blast_radius;
    int speed;
    int pellets;
    int spread; /* the most a shot strays, in thousandths of its way */
    int reload_ticks;
    int most_ammo;
    bool fires_bullets;
    struct explosion explosion;
};

enum category {
    CATEGORY_WEAPON,
    CATEGORY_AMMO,
    CATEGORY_HEALTH,
    CATEGORY_SHIELD,
    CATEGORY_ADRENALINE
};

struct item_type {
    char mark; /* in level.txt */
    enum category category;
    const char *class;
    int amount;
    int limit; /* the most health, armour or adrenaline that it brings a player to */
    enum weapon_kind weapon;
    const char *explosive_class; /* what the mutator puts in its place, or NULL */
};

extern const struct weapon weapons[WEAPON_COUNT];

enum { ITEM_TYPE_COUNT = 17 };

/* The first is the weapon that players start with. */
extern const struct item_type item_types[ITEM_TYPE_COUNT];

/* NULL for a mark that stands for no pickup. */
const struct item_type *item_type_for_mark(char mark);

const char *item_type_class(const struct item_type *item_type, bool has_explosive_ammo);

#endif
