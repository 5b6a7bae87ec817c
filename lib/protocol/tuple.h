/* One to three decimal numbers with commas between them, held so that they print back exactly. */
#ifndef GBTAPE_PROTOCOL_TUPLE_H
#define GBTAPE_PROTOCOL_TUPLE_H

#include <float.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "lib/util/span.h"

enum {
    TUPLE_PARTS = 3,
    TUPLE_MOST_DIGITS = 18,
    TUPLE_MOST_BYTES = TUPLE_PARTS * (TUPLE_MOST_DIGITS + 3),
};

#define TUPLE_PART_LIMIT INT64_C(1000000000000000000)

struct spelling {
    uint8_t count;
    uint8_t decimals[TUPLE_PARTS];
};

/*
 * A part is a number's digits without the point, complemented if it has a minus sign: -0.00 is -1
 * and -1.50 is -151. The parts and decimals beyond the count are 0.
 */
struct tuple {
    int64_t parts[TUPLE_PARTS];
    struct spelling spelling;
};

/* Reads the longest tuple in text that a line end stops. Returns where it ends, or NULL. */
const char *tuple_parse(const char *text, struct tuple *tuple);

/* Returns where the text ends. It may write to all of TUPLE_MOST_BYTES. */
char *tuple_print(const struct tuple *tuple, char *text);

/* How many bytes tuple_print gives. */
size_t tuple_size(const struct tuple *tuple);

/* A part as parse_number would read its text. False if it has too many digits to be sure of that.
 */
static inline bool tuple_number(const struct tuple *tuple, size_t index, double *number)
{
    static const double powers_of_ten[TUPLE_MOST_DIGITS] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,
                                                            1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                                            1e12, 1e13, 1e14, 1e15, 1e16, 1e17};
    const int64_t part = tuple->parts[index];
    const int64_t digits = part ^ part >> 63;

    *number =
        (double)digits / powers_of_ten[tuple->spelling.decimals[index]] * (double)(part >> 63 | 1);
    return digits < INT64_C(1) << DBL_MANT_DIG;
}

static inline bool spelling_equal(struct spelling a, struct spelling b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline bool tuple_equal(const struct tuple *a, const struct tuple *b)
{
    return a->parts[0] == b->parts[0] && a->parts[1] == b->parts[1] && a->parts[2] == b->parts[2] &&
           spelling_equal(a->spelling, b->spelling);
}

static inline uint32_t tuple_hash(const struct tuple *tuple)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < TUPLE_PARTS; i++)
        hash = (hash + (uint64_t)tuple->parts[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(hash >> 32);
}

#endif
