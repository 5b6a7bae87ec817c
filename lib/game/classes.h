/* What the name of a weapon, a damage type or a pickup tells, in every dialect. */
#ifndef GBTAPE_GAME_CLASSES_H
#define GBTAPE_GAME_CLASSES_H

#include "lib/game/catalogue.h"
#include "lib/util/span.h"

struct game_class {
    const char *name;
    const char *short_name; /* without its package */
    const char *weapon;     /* as players call it, or else the short name */
    enum weapon_kind weapon_kind;
    bool is_world;          /* damage that no player deals */
    enum category category; /* as a pickup */
    const struct explosive *explosive;
};

/* An enum weapon_tier, from the name that players call the weapon by. */
int weapon_tier(const char *weapon);

/* Both results point into `name`. */
const char *class_short_name(const char *name);
struct game_class class_describe(const char *name);

/* NULL unless it is health, armour, adrenaline or double damage of UT2004. */
const struct supply *class_supply(const struct game_class *type);

/* From a class name, or from the server's word for a category. */
enum category category_from(struct span text);
const char *category_name(enum category category);

#endif
