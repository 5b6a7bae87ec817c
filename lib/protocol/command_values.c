#include "lib/protocol/command_values.h"

#include <math.h>

#include "lib/util/parse.h"

/* Far outside any map. */
static const double LARGEST_NUMBER = 1e6;

/* As the engine does, it reads the number that the text begins with. */
double command_read_number(struct span value)
{
    double number = 0;

    value = span_head(span_trim(value), 64);
    while (value.size > 0 && !parse_number(value, &number))
        value.size--;
    return value.size > 0 ? fmax(-LARGEST_NUMBER, fmin(number, LARGEST_NUMBER)) : 0;
}

bool command_read_flag(struct span value)
{
    return value_is_true(value) || command_read_number(value) != 0;
}

/* Any space makes spaces the separator, so "100,200,300 " is read as 100,0,0. */
struct vector command_read_vector(struct span value)
{
    const char separator = span_contains(value, SPAN(" ")) ? ' ' : ',';
    struct span x;
    struct span y;

    span_cut(&value, separator, &x);
    span_cut(&value, separator, &y);
    return (struct vector){command_read_number(x), command_read_number(y),
                           command_read_number(value)};
}

struct span command_text(struct span line, const char *name)
{
    return message_value(line, span_of(name));
}

bool command_has(struct span line, const char *name)
{
    return command_text(line, name).size > 0;
}

double command_number(struct span line, const char *name)
{
    return command_read_number(command_text(line, name));
}

bool command_flag(struct span line, const char *name)
{
    return command_read_flag(command_text(line, name));
}

struct vector command_vector(struct span line, const char *name)
{
    return command_read_vector(command_text(line, name));
}
