#include "lib/protocol/message.h"

#include <math.h>

#include "lib/util/parse.h"

/* Old clients pad with NULs. */
static bool is_blank(char c)
{
    return c <= ' ' && (c == ' ' || c == '\t' || c == '\0' || c == '\r');
}

struct span message_word(struct span line)
{
    size_t size = 0;

    while (line.size > 0 && is_blank(line.data[0]))
        line = span_skip(line, 1);
    while (size < line.size && !is_blank(line.data[size]) && line.data[size] != '{')
        size++;
    return span_head(line, size);
}

enum message_type message_type(struct span line)
{
    return message_type_named(message_word(line));
}

bool message_is_heard_by_server(struct span command)
{
    const struct span word = message_word(command);
    const size_t start = (size_t)(word.data - command.data);

    return (start == 0 || word.data[-1] == '\0') &&
           (start + word.size == command.size || word.data[word.size] == ' ');
}

/* Takes what is between the next pair of braces. */
static inline bool take_inside(struct span *rest, struct span *inside)
{
    size_t at = 0;

    while (at < rest->size && rest->data[at] != '{')
        at++;
    if (at == rest->size)
        return false;
    const struct span after = span_skip(*rest, at + 1);
    const char *const close = memchr(after.data, '}', after.size);
    if (close == NULL)
        return false;
    *inside = (struct span){after.data, (size_t)(close - after.data)};
    *rest = (struct span){close + 1, after.size - inside->size - 1};
    return true;
}

static inline struct span value_after_name(struct span inside, size_t name_size)
{
    return span_skip(inside, name_size + (name_size < inside.size));
}

/* Where the name must end rules most out, with no search for where it does. */
static inline bool has_name(struct span inside, struct span name)
{
    return (inside.size > name.size ? inside.data[name.size] == ' ' : inside.size == name.size) &&
           span_equal_nocase((struct span){inside.data, name.size}, name);
}

bool message_next_attribute(struct span *rest, struct attribute *attribute)
{
    struct span inside;
    size_t name_size = 0;

    if (!take_inside(rest, &inside))
        return false;
    while (name_size < inside.size && inside.data[name_size] != ' ')
        name_size++;
    *attribute =
        (struct attribute){span_head(inside, name_size), value_after_name(inside, name_size)};
    return true;
}

bool message_find(struct span line, struct span name, struct span *value)
{
    for (struct span inside; take_inside(&line, &inside);) {
        if (has_name(inside, name)) {
            *value = value_after_name(inside, name.size);
            return true;
        }
    }
    return false;
}

struct span message_value(struct span line, struct span name)
{
    struct span value = SPAN("");

    message_find(line, name, &value);
    return value;
}

bool message_find_number(struct span line, struct span name, double *number)
{
    struct span value;

    return message_find(line, name, &value) && parse_number(span_trim(value), number);
}

void message_find_each(struct span line, const struct span *names, size_t count,
                       struct span *values)
{
    size_t first_missing = 0;

    for (size_t i = 0; i < count; i++)
        values[i] = (struct span){0};
    for (struct span inside; first_missing < count && take_inside(&line, &inside);) {
        size_t i = first_missing;

        while (i < count && !(has_name(inside, names[i]) && values[i].data == NULL))
            i++;
        if (i < count)
            values[i] = value_after_name(inside, names[i].size);
        while (first_missing < count && values[first_missing].data != NULL)
            first_missing++;
    }
}

bool message_find_list(struct span line, struct span name, struct span *list)
{
    struct span first;
    struct attribute entry;

    if (!message_find(line, name, &first) || !span_starts_with(span_trim(first), SPAN("{")))
        return false;
    *list = span_skip(line, (size_t)(first.data - line.data));
    struct span rest = *list;
    while (span_starts_with(span_trim(rest), SPAN("{")) && message_next_attribute(&rest, &entry))
        continue;
    list->size -= rest.size;
    return true;
}

static bool is_separator(char c)
{
    return c == ',' || c == ' ';
}

struct span value_take_part(struct span *rest)
{
    size_t size = 0;

    while (rest->size > 0 && is_separator(rest->data[0]))
        *rest = span_skip(*rest, 1);
    while (size < rest->size && !is_separator(rest->data[size]))
        size++;
    const struct span part = span_head(*rest, size);
    *rest = span_skip(*rest, size);
    return part;
}

/* As parse_number on the next part, but the usual number is gone over only once. */
static bool take_number(struct span *rest, double *number)
{
    const size_t size = parse_leading_decimal(*rest, number);

    if (size == 0 || (size < rest->size && !is_separator(rest->data[size])))
        return parse_number(value_take_part(rest), number);
    *rest = span_skip(*rest, size + (size < rest->size));
    return true;
}

bool value_vector(struct span value, struct vector *vector)
{
    return take_number(&value, &vector->x) && take_number(&value, &vector->y) &&
           take_number(&value, &vector->z) && value_take_part(&value).size == 0;
}

double value_number(struct span value)
{
    double number = 0;

    return parse_number(span_trim(value), &number) && fabs(number) <= LARGEST_WIRE_NUMBER ? number
                                                                                          : NAN;
}

double value_integer(struct span value)
{
    return trunc(value_number(value));
}

bool value_is_true(struct span value)
{
    return span_equal_nocase(span_trim(value), SPAN("True"));
}

bool value_is_none(struct span value)
{
    value = span_trim(value);
    return value.size == 0 || span_equal_nocase(value, SPAN("None"));
}
