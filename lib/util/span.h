/* A view of bytes that something else owns. Wire text can hold NUL, so it is never a C string. */
#ifndef GBTAPE_UTIL_SPAN_H
#define GBTAPE_UTIL_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

struct span {
    const char *data;
    size_t size;
};

#define SPAN(literal) ((struct span){"" literal, sizeof(literal) - 1})

/* The two arguments of a "%.*s". */
#define SPAN_ARGS(span) (int)(span).size, (span).data

static inline struct span span_of(const char *text)
{
    return (struct span){text, strlen(text)};
}

/* The first `size` bytes, or all of a shorter span. */
static inline struct span span_head(struct span span, size_t size)
{
    return (struct span){span.data, size < span.size ? size : span.size};
}

/* What follows the first `size` bytes, which must be there. */
static inline struct span span_skip(struct span span, size_t size)
{
    return size == 0 ? span : (struct span){span.data + size, span.size - size};
}

static inline bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

/* ASCII only, whatever the locale. */
static inline char ascii_upper(char c)
{
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

static inline bool ascii_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool span_equal_nocase(struct span a, struct span b)
{
    if (a.size != b.size)
        return false;
    for (size_t i = 0; i < a.size; i++)
        if (a.data[i] != b.data[i] && ascii_upper(a.data[i]) != ascii_upper(b.data[i]))
            return false;
    return true;
}

bool span_starts_with(struct span span, struct span prefix);
bool span_contains(struct span span, struct span part);
bool span_contains_nocase(struct span span, struct span part);

/* Without the spaces, tabs and NULs at either end. */
struct span span_trim(struct span span);

/* Takes what precedes the first `separator`, or everything, off `rest`. True if there was one. */
bool span_cut(struct span *rest, char separator, struct span *field);

/* A NUL-terminated copy, for the caller to free. */
char *span_dup(struct span span);

/* Copies what fits into an array of `capacity` bytes, and terminates it. */
void span_copy(struct span span, char *text, size_t capacity);

#endif
