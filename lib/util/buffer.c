#include "lib/util/buffer.h"

#include <stdarg.h>

#include "lib/util/alloc.h"

enum { FIRST_CAPACITY = 64, USUAL_FORMATTED_SIZE = 128 };

void buffer_grow(struct buffer *buffer, size_t extra)
{
    const size_t needed = buffer->size + extra;
    const size_t doubled = buffer->capacity > 0 ? buffer->capacity * 2 : FIRST_CAPACITY;

    buffer->capacity = needed > doubled ? needed : doubled;
    buffer->data = xreallocarray(buffer->data, buffer->capacity, 1);
}

void buffer_append_integer(struct buffer *buffer, int64_t number)
{
    char text[sizeof "-9223372036854775808"];
    size_t start = sizeof text;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;

    do
        text[--start] = (char)('0' + rest % 10);
    while ((rest /= 10) > 0);
    if (number < 0)
        text[--start] = '-';
    buffer_append(buffer, (struct span){&text[start], sizeof text - start});
}

void buffer_printf(struct buffer *buffer, const char *format, ...)
{
    for (size_t room = USUAL_FORMATTED_SIZE;;) {
        va_list arguments;

        va_start(arguments, format);
        const int size = vsnprintf(buffer_reserve(buffer, room), room, format, arguments);
        va_end(arguments);
        if (size < 0)
            return;
        if ((size_t)size < room) {
            buffer->size += (size_t)size;
            return;
        }
        room = (size_t)size + 1;
    }
}

const char *buffer_text(struct buffer *buffer)
{
    *buffer_reserve(buffer, 1) = '\0';
    return buffer->data;
}

void buffer_drop_front(struct buffer *buffer, size_t size)
{
    buffer->size -= size;
    if (size > 0)
        memmove(buffer->data, buffer->data + size, buffer->size);
}

void buffer_flush(struct buffer *buffer, FILE *stream)
{
    if (buffer->size > 0)
        fwrite(buffer->data, 1, buffer->size, stream);
    buffer->size = 0;
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
