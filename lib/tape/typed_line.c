#include "lib/tape/typed_line.h"

#include "lib/protocol/message.h"
#include "lib/util/parse.h"

void tuples_append_line(struct buffer *out, struct span text, unsigned hole_count,
                        const struct tuple *tuples)
{
    char *at = buffer_reserve(out, text.size + hole_count * TUPLE_MOST_BYTES);

    for (unsigned i = 0; i < hole_count; i++) {
        struct span lead;

        span_cut(&text, SHAPE_HOLE, &lead);
        at = tuple_print(&tuples[i], mempcpy(at, lead.data, lead.size));
    }
    memcpy(at, text.data, text.size);
    out->size = (size_t)(at - out->data) + text.size;
}

void typed_line_read_text(struct typed_line *typed, enum message_type type)
{
    typed->shape = &typed->shape_of_text;
    shape_set(typed->shape, typed->line.text, type, 0);
}

void typed_line_free(struct typed_line *typed)
{
    shape_free(&typed->shape_of_text);
    buffer_free(&typed->spelling);
}

struct span typed_line_spell(struct typed_line *typed)
{
    if (typed->line.text.data == NULL) {
        typed->spelling.size = 0;
        tuples_append_line(&typed->spelling, typed->shape->text, typed->shape->hole_count,
                           typed->tuples);
        typed->line.text = buffer_span(&typed->spelling);
    }
    return typed->line.text;
}

uint64_t typed_line_form(const struct typed_line *typed)
{
    enum { BITS_FOR_A_HOLE = 2, MOST_HOLES = 31 };
    uint64_t form = 1;

    if (typed->shape->hole_count > MOST_HOLES)
        return 0;
    for (unsigned i = 0; i < typed->shape->hole_count; i++)
        form = form << BITS_FOR_A_HOLE | typed->tuples[i].spelling.count;
    return form;
}

struct span typed_text(struct typed_line *typed, enum attribute_name name)
{
    const struct shape_value *const value = shape_find(typed->shape, name);

    if (value == NULL)
        return (struct span){0};
    return value->form == VALUE_CONSTANT
               ? value->text
               : message_value(typed_line_spell(typed), attribute_name_text(name));
}

/* The tuple that is the whole value, if it has that many parts; or NULL. */
static inline const struct tuple *find_tuple(const struct typed_line *typed,
                                             enum attribute_name name, unsigned parts)
{
    const struct shape_value *const value = shape_find(typed->shape, name);

    return value != NULL && value->form == VALUE_ONE_HOLE &&
                   typed->tuples[value->hole].spelling.count == parts
               ? &typed->tuples[value->hole]
               : NULL;
}

bool typed_find_number(struct typed_line *typed, enum attribute_name name, double *number)
{
    const struct tuple *const tuple = find_tuple(typed, name, 1);

    return (tuple != NULL && tuple_number(tuple, 0, number)) ||
           (typed_has(typed, name) && parse_number(span_trim(typed_text(typed, name)), number));
}

double typed_number(struct typed_line *typed, enum attribute_name name)
{
    double number = 0;

    return typed_find_number(typed, name, &number) && fabs(number) <= LARGEST_WIRE_NUMBER ? number
                                                                                          : NAN;
}

bool typed_vector(struct typed_line *typed, enum attribute_name name, struct vector *vector)
{
    const struct tuple *const tuple = find_tuple(typed, name, TUPLE_PARTS);

    return (tuple != NULL && tuple_number(tuple, 0, &vector->x) &&
            tuple_number(tuple, 1, &vector->y) && tuple_number(tuple, 2, &vector->z)) ||
           (typed_has(typed, name) && value_vector(typed_text(typed, name), vector));
}

bool typed_is_true(const struct typed_line *typed, enum attribute_name name)
{
    const struct shape_value *const value = shape_find(typed->shape, name);

    return value != NULL && value->form == VALUE_CONSTANT && value_is_true(value->text);
}
