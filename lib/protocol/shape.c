#include "lib/protocol/shape.h"

#include "lib/protocol/message.h"
#include "lib/protocol/word_table.h"

#define AS_SPAN(name) {#name, sizeof #name - 1},
static const struct span names[ATTR_COUNT] = {{"?", 1}, ATTRIBUTE_NAMES(AS_SPAN)};

static struct word_table table;

__attribute__((constructor)) static void fill_table(void)
{
    word_table_fill(&table, names, ATTR_COUNT);
}

struct span attribute_name_text(enum attribute_name name)
{
    return names[name];
}

void shape_set(struct shape *shape, struct span text, enum message_type type, unsigned hole_count)
{
    shape->text = shape->unsearched = text;
    shape->type = type;
    shape->hole_count = hole_count;
    shape->lint_mark = 0;
    shape->holes_passed = 0;
    memset(shape->places, 0, sizeof shape->places);
    shape->values.count = 0;
}

void shape_free(struct shape *shape)
{
    free(shape->values.items);
}

static unsigned count_holes(const struct shape *shape, const char *from, const char *to)
{
    unsigned count = 0;

    for (; shape->hole_count > 0 && from < to; from++)
        count += *from == SHAPE_HOLE;
    return count;
}

bool shape_has_hole_in(const struct shape *shape, struct span text)
{
    return count_holes(shape, text.data, text.data + text.size) > 0;
}

bool shape_has_only_whole_holes(const struct shape *shape)
{
    struct span rest = shape->text;
    unsigned whole = 0;

    for (struct attribute attribute; message_next_attribute(&rest, &attribute);)
        whole += attribute.value.size == 1 && shape_has_hole_in(shape, attribute.value);
    return whole == shape->hole_count;
}

struct shape_value *shape_search(struct shape *shape, enum attribute_name name)
{
    const char *from = shape->unsearched.data;

    for (struct attribute attribute; message_next_attribute(&shape->unsearched, &attribute);
         from = shape->unsearched.data) {
        const struct span text = attribute.value;
        const uint8_t found = word_table_find(&table, attribute.name);
        const unsigned hole = shape->holes_passed + count_holes(shape, from, text.data);
        struct shape_value value = {text, VALUE_CONSTANT, hole, NULL};

        shape->holes_passed = hole + count_holes(shape, text.data, text.data + text.size);
        if (found == ATTR_OTHER || shape->places[found] != 0)
            continue;
        if (shape->holes_passed > hole)
            value.form = text.size == 1 ? VALUE_ONE_HOLE : VALUE_WITH_HOLES;
        ARRAY_PUSH(&shape->values, value);
        shape->places[found] = (uint8_t)shape->values.count;
        if (found == name)
            return &ARRAY_LAST(&shape->values);
    }
    shape->unsearched.size = 0;
    return NULL;
}
