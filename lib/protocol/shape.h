/*
 * What many lines have in common: their text, with a *hole* in place of each tuple of numbers.
 *
 *     SLF {Id Ada} {Location @} {Health @}
 *
 * A shape is searched for its attributes once, however many lines have it. The numbers in the
 * holes hold no braces or spaces, so they cannot change where an attribute is.
 */
#ifndef GBTAPE_PROTOCOL_SHAPE_H
#define GBTAPE_PROTOCOL_SHAPE_H

#include <stdint.h>

#include "lib/protocol/types.h"
#include "lib/util/array.h"

/* The byte that marks a hole. It is part of the tape's format. */
enum { SHAPE_HOLE = 0 };

/* The attributes that a shape can be asked for. */
/* clang-format off */
#define ATTRIBUTE_NAMES(X) \
    X(Adrenaline) X(AltFiring) X(Amount) X(Armor) X(BotId) X(BotsPaused) X(CausedByWorld) X(Class) \
    X(Controller) X(Damage) X(DamageType) X(Deaths) X(DomPointController) X(Dropped) X(Fell) \
    X(Finished) X(FirstLocation) X(Health) X(Holder) X(Id) X(Instigator) X(ItemSpawned) X(Killer) \
    X(Level) X(Loc) X(Location) X(Name) X(Origin) X(PrimaryAmmo) X(Rotation) X(Score) \
    X(SecondLocation) X(SecondaryAmmo) X(Shooting) X(Spectator) X(State) X(Target) X(Team) X(Time) \
    X(Type) X(UDamageTime) X(Vehicle) X(Velocity) X(Weapon)

enum attribute_name {
    ATTR_OTHER,
#define AS_ENUMERATOR(name) ATTR_##name,
    ATTRIBUTE_NAMES(AS_ENUMERATOR)
#undef AS_ENUMERATOR
    ATTR_COUNT
};
/* clang-format on */

struct shape_value {
    struct span text;
    enum { VALUE_CONSTANT, VALUE_ONE_HOLE, VALUE_WITH_HOLES } form;
    unsigned hole; /* the number of its first */
    void *meaning; /* NULL, until whoever reads a constant keeps here what it made of that */
};

/* Zeroed, it is ready for shape_set. */
struct shape {
    struct span text; /* without a line end */
    enum message_type type;
    unsigned hole_count; /* without any, the text may hold that byte for itself */
    uint64_t lint_mark;  /* 0, until the linter keeps here what it need not check again */

    struct span unsearched;
    unsigned holes_passed;
    uint8_t places[ATTR_COUNT]; /* of each in `values`, from 1; 0 if it has not been found */
    ARRAY(struct shape_value) values;
};

/* The text must stay where it is, and have no hole before its first attribute. */
void shape_set(struct shape *shape, struct span text, enum message_type type, unsigned hole_count);
void shape_free(struct shape *shape);

/* Whether that text, which is part of the shape's, has a hole. */
bool shape_has_hole_in(const struct shape *shape, struct span text);

/* Whether each hole is the whole of some attribute's value. */
bool shape_has_only_whole_holes(const struct shape *shape);

/* The part of shape_find that goes on through the text. */
struct shape_value *shape_search(struct shape *shape, enum attribute_name name);

/* The first attribute of that name, or NULL. The pointer lasts until the next call. */
static inline struct shape_value *shape_find(struct shape *shape, enum attribute_name name)
{
    if (shape->places[name] != 0)
        return &shape->values.items[shape->places[name] - 1];
    return shape->unsearched.size > 0 ? shape_search(shape, name) : NULL;
}

struct span attribute_name_text(enum attribute_name name);

#endif
