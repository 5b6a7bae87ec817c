/*
 * A line as a shape and the numbers in its holes, which is how the decoder has it. Its attributes
 * can be read without spelling it out. A line that comes as text has a shape without holes.
 */
#ifndef GBTAPE_TAPE_TYPED_LINE_H
#define GBTAPE_TAPE_TYPED_LINE_H

#include <math.h>

#include "lib/protocol/shape.h"
#include "lib/protocol/tuple.h"
#include "lib/tape/line.h"
#include "lib/util/buffer.h"

struct vector;

/* Zeroed, it is ready to be set. It keeps its memory from line to line. */
struct typed_line {
    struct line line; /* its text has no data until typed_line_spell */
    struct shape *shape;
    const struct tuple *tuples;
    struct shape shape_of_text;
    struct buffer spelling;
};

/* Appends the text, with the tuples in its holes. */
void tuples_append_line(struct buffer *out, struct span text, unsigned hole_count,
                        const struct tuple *tuples);

/* Gives it the shape of `line.text`, which is of that type. */
void typed_line_read_text(struct typed_line *typed, enum message_type type);
void typed_line_free(struct typed_line *typed);

/* Returns `line.text`. */
struct span typed_line_spell(struct typed_line *typed);

/* Two lines of one shape have the same form if their tuples have as many parts. 0 if it is unknown.
 */
uint64_t typed_line_form(const struct typed_line *typed);

/* These read the first attribute of a name, as their namesakes in message.h do. */

static inline bool typed_has(const struct typed_line *typed, enum attribute_name name)
{
    return shape_find(typed->shape, name) != NULL;
}

/* Without `data` if there is none. It spells the line if the value has a hole. */
struct span typed_text(struct typed_line *typed, enum attribute_name name);

bool typed_find_number(struct typed_line *typed, enum attribute_name name, double *number);
double typed_number(struct typed_line *typed, enum attribute_name name);

static inline double typed_integer(struct typed_line *typed, enum attribute_name name)
{
    return trunc(typed_number(typed, name));
}

bool typed_vector(struct typed_line *typed, enum attribute_name name, struct vector *vector);
bool typed_is_true(const struct typed_line *typed, enum attribute_name name);

#endif
