/* What the name of a weapon, a damage type or a pickup tells, in every dialect. */
#ifndef GBTAPE_GAME_CLASSES_H
#define GBTAPE_GAME_CLASSES_H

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

/* How a pickup of the Explosive Ammo mutator goes off. */
struct explosive {
    const char *kind;       /* the part of its class name that tells it from the others */
    const char *blast_type; /* without its package; "" if it has no blast */
    double radius;
    int weapon_damage; /* the most that one hit of that type does when the weapon fires it */
};

struct game_class {
    const char *name;
    const char *short_name; /* without its package */
    const char *weapon;     /* as players call it, or else the short name */
    bool is_world;          /* damage that no player deals */
    enum category category; /* as a pickup */
    const struct explosive *explosive;
};

/* 0 for a tool, 1 for a gun that is handed out at a spawn, and 2 for one that must be found. */
int weapon_tier(const char *weapon);

/* The result points into `name`. */
struct game_class class_describe(const char *name);

/* From a class name, or from the server's word for a category. */
enum category category_from(struct span text);
const char *category_name(enum category category);

#endif
