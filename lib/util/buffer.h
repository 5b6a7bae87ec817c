/* A growable run of bytes. A zeroed buffer is empty; setting size to 0 empties it for reuse. */
#ifndef GBTAPE_UTIL_BUFFER_H
#define GBTAPE_UTIL_BUFFER_H

#include <stdint.h>
#include <stdio.h>

#include "lib/util/span.h"

struct buffer {
    char *data;
    size_t size;
    size_t capacity;
};

void buffer_grow(struct buffer *buffer, size_t extra);

/* Makes room for `extra` more bytes and returns where they go. The caller adds to size. */
static inline char *buffer_reserve(struct buffer *buffer, size_t extra)
{
    if (buffer->data == NULL || buffer->capacity - buffer->size < extra)
        buffer_grow(buffer, extra);
    return buffer->data + buffer->size;
}

static inline void buffer_append(struct buffer *buffer, struct span bytes)
{
    if (bytes.size == 0)
        return;
    memcpy(buffer_reserve(buffer, bytes.size), bytes.data, bytes.size);
    buffer->size += bytes.size;
}

static inline void buffer_push(struct buffer *buffer, char byte)
{
    *buffer_reserve(buffer, 1) = byte;
    buffer->size++;
}

static inline struct span buffer_span(const struct buffer *buffer)
{
    return (struct span){buffer->data ? buffer->data : "", buffer->size};
}

/* As "%lld", several times as fast. */
void buffer_append_integer(struct buffer *buffer, int64_t number);

void buffer_printf(struct buffer *buffer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* The contents as a C string, valid until the next change. */
const char *buffer_text(struct buffer *buffer);

void buffer_drop_front(struct buffer *buffer, size_t size);

/* Writes the contents to a stream and empties the buffer. */
void buffer_flush(struct buffer *buffer, FILE *stream);

void buffer_free(struct buffer *buffer);

#endif
