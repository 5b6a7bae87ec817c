#include "lib/protocol/tuple.h"

#include <endian.h>

enum { SHORT_DIGITS = 8, SHORT_LIMIT = 100000000 };

static const char *parse_digits(const char *at, uint64_t *digits)
{
    for (; ascii_is_digit(*at); at++)
        *digits = *digits * 10 + (uint64_t)(*at - '0');
    return at;
}

/* Refuses what would not print back the same, such as 007. */
static const char *parse_part(const char *text, int64_t *part, uint8_t *decimals)
{
    const bool negative = *text == '-';
    const char *const first = text + negative;
    uint64_t digits = 0;
    const char *const point = parse_digits(first, &digits);
    const char *end = point;
    size_t places = 0;

    if (point == first || (*first == '0' && point > first + 1))
        return NULL;
    if (*point == '.' && ascii_is_digit(point[1])) {
        end = parse_digits(point + 1, &digits);
        places = (size_t)(end - point - 1);
    }
    if ((size_t)(point - first) + places > TUPLE_MOST_DIGITS)
        return NULL;
    *part = (int64_t)digits ^ -(int64_t)negative;
    *decimals = (uint8_t)places;
    return end;
}

const char *tuple_parse(const char *text, struct tuple *tuple)
{
    const char *end = NULL;

    *tuple = (struct tuple){0};
    for (size_t i = 0; i < TUPLE_PARTS; i++) {
        const char *const after = parse_part(text, &tuple->parts[i], &tuple->spelling.decimals[i]);

        if (after == NULL)
            break;
        end = after;
        tuple->spelling.count++;
        if (*end != ',')
            break;
        text = end + 1;
    }
    return end;
}

static char *print_long(uint64_t digits, unsigned decimals, char *text)
{
    char reversed[TUPLE_MOST_DIGITS];
    unsigned count = 0;

    for (; digits > 0 || count <= decimals; digits /= 10)
        reversed[count++] = (char)('0' + digits % 10);
    while (count > 0) {
        if (count == decimals)
            *text++ = '.';
        *text++ = reversed[--count];
    }
    return text;
}

/*
 * Eight decimal digits, one to a byte, the highest in the lowest byte. The number is split into
 * halves, quarters and eighths, with all parts of a step in one multiplication.
 */
static uint64_t spread_digits(uint64_t number)
{
    const uint64_t fours = number / 10000 | number % 10000 << 32;
    const uint64_t hundreds = fours * 10486 >> 20 & UINT64_C(0x0000007f0000007f);
    const uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    const uint64_t tens = twos * 103 >> 10 & UINT64_C(0x000f000f000f000f);

    return tens | (twos - tens * 10) << 8;
}

static void store_digits(char *text, uint64_t spread)
{
    const uint64_t little = htole64(spread | UINT64_C(0x3030303030303030));

    memcpy(text, &little, sizeof little);
}

/* Nearly all numbers are short, and a loop over their digits mispredicts its end. */
static char *print_short(uint64_t digits, unsigned decimals, char *text)
{
    const uint64_t spread = spread_digits(digits);
    const unsigned units = SHORT_DIGITS - 1 - decimals;
    const unsigned zeros = (unsigned)__builtin_ctzll(spread | UINT64_C(1) << (8 * units)) / 8;
    char *const point = text + units + 1 - zeros;

    store_digits(text, spread >> (8 * zeros));
    *point = '.';
    store_digits(point + 1, spread >> (8 * units) >> 8);
    return point + decimals + (decimals > 0);
}

char *tuple_print(const struct tuple *tuple, char *text)
{
    for (unsigned i = 0; i < tuple->spelling.count; i++) {
        const int64_t part = tuple->parts[i];
        const uint64_t digits = (uint64_t)(part ^ part >> 63);
        const unsigned decimals = tuple->spelling.decimals[i];

        *text = '-';
        text += part < 0;
        if (digits < SHORT_LIMIT && decimals < SHORT_DIGITS)
            text = print_short(digits, decimals, text);
        else
            text = print_long(digits, decimals, text);
        *text++ = ',';
    }
    return text - 1;
}

/* 1233 / 4096 is the logarithm of 2, so the number of bits gives that of the digits, or one less.
 */
static unsigned count_digits(uint64_t number)
{
    static const uint64_t powers_of_ten[TUPLE_MOST_DIGITS + 1] = {1,
                                                                  10,
                                                                  100,
                                                                  1000,
                                                                  10000,
                                                                  100000,
                                                                  1000000,
                                                                  10000000,
                                                                  100000000,
                                                                  1000000000,
                                                                  10000000000,
                                                                  100000000000,
                                                                  1000000000000,
                                                                  10000000000000,
                                                                  100000000000000,
                                                                  1000000000000000,
                                                                  10000000000000000,
                                                                  100000000000000000,
                                                                  1000000000000000000};
    const unsigned fewest = (unsigned)(64 - __builtin_clzll(number | 1)) * 1233 >> 12;

    return fewest + (number >= powers_of_ten[fewest]);
}

size_t tuple_size(const struct tuple *tuple)
{
    size_t size = tuple->spelling.count - 1U;

    for (unsigned i = 0; i < tuple->spelling.count; i++) {
        const int64_t part = tuple->parts[i];
        const unsigned decimals = tuple->spelling.decimals[i];
        const unsigned digits = count_digits((uint64_t)(part ^ part >> 63));

        size += (digits > decimals ? digits : decimals + 1) + (decimals > 0) + (part < 0);
    }
    return size;
}
