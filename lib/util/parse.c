#include "lib/util/parse.h"

#include <math.h>

#include "lib/util/alloc.h"
#include "lib/util/buffer.h"

/* Leaves room to add or scale a parsed value without overflow. */
static const double LARGEST_QUANTITY = 1e18;

struct unit_suffix {
    const char *suffix;
    double factor;
};

static bool take_sign(struct span *text)
{
    const bool is_negative = text->size > 0 && text->data[0] == '-';

    if (is_negative || (text->size > 0 && text->data[0] == '+'))
        *text = span_skip(*text, 1);
    return is_negative;
}

bool parse_integer(struct span text, int64_t *value)
{
    const bool is_negative = take_sign(&text);
    int64_t total = 0;

    for (size_t i = 0; i < text.size; i++)
        if (!ascii_is_digit(text.data[i]) || __builtin_mul_overflow(total, 10, &total) ||
            __builtin_add_overflow(total, text.data[i] - '0', &total))
            return false;
    *value = is_negative ? -total : total;
    return text.size > 0;
}

static bool parse_with_strtod(struct span text, double *value)
{
    char copy[64];
    char *end = NULL;

    span_copy(text, copy, sizeof copy);
    if (strspn(copy, "0123456789+-.eE") != text.size)
        return false;
    const double number = strtod(copy, &end);
    if (end == copy || *end != '\0' || !isfinite(number))
        return false;
    *value = number;
    return true;
}

static const char *add_digits(const char *at, const char *end, uint64_t *total)
{
    for (; at < end && ascii_is_digit(*at); at++)
        *total = *total * 10 + (uint64_t)(*at - '0');
    return at;
}

/* Up to 15 digits fit a double exactly, so one division gives what strtod would, far faster. */
size_t parse_leading_decimal(struct span text, double *value)
{
    static const double powers_of_ten[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                           1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (text.size == 0)
        return 0;
    const char *const end = text.data + text.size;
    const bool is_negative = text.data[0] == '-';
    const char *const first = text.data + is_negative;
    uint64_t total = 0;
    const char *const point = add_digits(first, end, &total);
    const bool has_point = point < end && *point == '.';
    const char *const after = has_point ? add_digits(point + 1, end, &total) : point;

    if (point == first || (size_t)(after - first) >= COUNT_OF(powers_of_ten))
        return 0;
    *value =
        (double)(int64_t)total / powers_of_ten[after - point - has_point] * (1 - 2 * is_negative);
    return (size_t)(after - text.data);
}

bool parse_number(struct span text, double *value)
{
    double number = 0;

    if (text.size == 0 || parse_leading_decimal(text, &number) != text.size)
        return parse_with_strtod(text, value);
    *value = number;
    return true;
}

/* The last unit must have the empty suffix. */
static bool parse_quantity(struct span text, const struct unit_suffix *unit, double *quantity)
{
    for (;; unit++) {
        const struct span suffix = span_of(unit->suffix);

        if (suffix.size > text.size ||
            !span_equal_nocase(span_skip(text, text.size - suffix.size), suffix))
            continue;
        if (!parse_number(span_head(text, text.size - suffix.size), quantity))
            return false;
        *quantity *= unit->factor;
        return *quantity >= 0 && *quantity <= LARGEST_QUANTITY;
    }
}

bool parse_duration(struct span text, int64_t *duration_us)
{
    static const struct unit_suffix units[] = {
        {"ms", 1e3}, {"s", 1e6}, {"m", 6e7}, {"h", 36e8}, {"", 1e6}};
    double total_us = 0;

    for (bool has_more = true; has_more;) {
        struct span field;
        double field_us = 0;

        has_more = span_cut(&text, ':', &field);
        if (!parse_quantity(field, units, &field_us))
            return false;
        total_us = total_us * 60 + field_us;
    }
    if (total_us > LARGEST_QUANTITY)
        return false;
    *duration_us = llround(total_us);
    return true;
}

bool parse_size(struct span text, int64_t *bytes)
{
    static const struct unit_suffix units[] = {{"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"k", 1e3},
                                               {"M", 1e6},  {"G", 1e9},  {"B", 1},    {"", 1}};
    double size = 0;

    if (!parse_quantity(text, units, &size))
        return false;
    *bytes = llround(size);
    return true;
}

bool parse_shard(const char *text, struct shard *shard, struct error *error)
{
    struct span rest = span_of(text);
    struct span first;

    return (span_cut(&rest, '/', &first) && parse_integer(first, &shard->number) &&
            parse_integer(rest, &shard->count) && shard->number >= 1 &&
            shard->number <= shard->count) ||
           FAIL(error, "--shard takes K/N with K from 1 to N, not '%s'", text);
}

size_t parse_name(struct span word, const char *const *names)
{
    size_t index = 0;

    while (names[index] != NULL && !span_equal_nocase(word, span_of(names[index])))
        index++;
    return index;
}

static bool refuse_name(struct span word, const char *noun, const char *const *names,
                        struct error *error)
{
    struct buffer known = {0};

    for (size_t i = 0; names[i] != NULL; i++)
        buffer_printf(&known, "%s%s", i > 0 ? ", " : "", names[i]);
    error_set(error, "there is no %s '%.*s'; there are %s", noun, SPAN_ARGS(word),
              buffer_text(&known));
    buffer_free(&known);
    return false;
}

bool parse_names(const char *const *words, size_t count, const char *noun, const char *const *names,
                 bool *is_named, struct error *error)
{
    for (size_t i = 0; i < count; i++) {
        struct span rest = span_of(words[i]);

        for (bool has_more = true; has_more;) {
            struct span word;

            has_more = span_cut(&rest, ',', &word);

            const size_t index = parse_name(span_trim(word), names);

            if (names[index] == NULL)
                return refuse_name(span_trim(word), noun, names, error);
            is_named[index] = true;
        }
    }
    return true;
}
