/*
 * The syntax of a line: TYPE {Name value} {Name value}...
 *
 * Types and names ignore case. A value runs from the first space to the next '}', and nothing is
 * escaped. Any bytes can be parsed: what has no shape simply has no attributes.
 */
#ifndef GBTAPE_PROTOCOL_MESSAGE_H
#define GBTAPE_PROTOCOL_MESSAGE_H

#include "lib/protocol/types.h"
#include "lib/util/span.h"

/* Far beyond any map, score or match, and small enough that no sum overflows. */
#define LARGEST_WIRE_NUMBER 1e8

struct attribute {
    struct span name;
    struct span value;
};

struct vector {
    double x, y, z;
};

/* 65536 is a full turn. */
struct rotation {
    int pitch, yaw, roll;
};

/* The type as it is spelled on the line. */
struct span message_word(struct span line);

enum message_type message_type(struct span line);

/* The server takes all before the first space for the type, so "MOVE{" and " MOVE" mean nothing. */
bool message_is_heard_by_server(struct span command);

/* Takes the next attribute off `rest`, which starts as the whole line. */
bool message_next_attribute(struct span *rest, struct attribute *attribute);

/* The value of the first attribute of that name. */
bool message_find(struct span line, struct span name, struct span *value);
bool message_find_number(struct span line, struct span name, double *number);

/* As message_find for several names in one pass. The value of a missing name has no `data`. */
void message_find_each(struct span line, const struct span *names, size_t count,
                       struct span *values);

/* Declares `values` as those of the line's attributes that are named, in that order. */
#define MESSAGE_FIELDS(values, line, ...)                                                          \
    struct span values[sizeof((const struct span[]){__VA_ARGS__}) / sizeof(struct span)];          \
    message_find_each(line, (const struct span[]){__VA_ARGS__},                                    \
                      sizeof(values) / sizeof(struct span), values)

/* The value of the first attribute of that name; empty if there is none. */
struct span message_value(struct span line, struct span name);

/* The attributes inside one of the original Gamebots' lists: {Name {key value} {key value}}. */
bool message_find_list(struct span line, struct span name, struct span *list);

/* Takes the next part off a value that has commas or spaces between them. Empty at the end. */
struct span value_take_part(struct span *rest);

/* Three numbers, with commas or spaces between them. */
bool value_vector(struct span value, struct vector *vector);

/* These give NaN for a value that is missing or that no game could send. */
double value_number(struct span value);
double value_integer(struct span value);

bool value_is_true(struct span value);

/* Empty, or the server's word for nothing. */
bool value_is_none(struct span value);

#endif
