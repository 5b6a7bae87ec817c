#include "lib/util/span.h"

#include "lib/util/alloc.h"

bool span_starts_with(struct span span, struct span prefix)
{
    return span_equal(span_head(span, prefix.size), prefix);
}

bool span_contains(struct span span, struct span part)
{
    return part.size == 0 ||
           (span.size >= part.size && memmem(span.data, span.size, part.data, part.size) != NULL);
}

bool span_contains_nocase(struct span span, struct span part)
{
    for (size_t at = 0; at + part.size <= span.size; at++)
        if (span_equal_nocase(span_head(span_skip(span, at), part.size), part))
            return true;
    return false;
}

static bool is_padding(char c)
{
    return c == ' ' || c == '\t' || c == '\0';
}

struct span span_trim(struct span span)
{
    while (span.size > 0 && is_padding(span.data[0]))
        span = span_skip(span, 1);
    while (span.size > 0 && is_padding(span.data[span.size - 1]))
        span.size--;
    return span;
}

bool span_cut(struct span *rest, char separator, struct span *field)
{
    const char *const found = rest->size > 0 ? memchr(rest->data, separator, rest->size) : NULL;

    *field = found ? span_head(*rest, (size_t)(found - rest->data)) : *rest;
    *rest = span_skip(*rest, field->size + (found ? 1 : 0));
    return found != NULL;
}

char *span_dup(struct span span)
{
    char *const text = xmalloc(span.size + 1);

    span_copy(span, text, span.size + 1);
    return text;
}

void span_copy(struct span span, char *text, size_t capacity)
{
    span = span_head(span, capacity - 1);
    if (span.size > 0)
        memcpy(text, span.data, span.size);
    text[span.size] = '\0';
}
