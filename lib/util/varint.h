/* LEB128 integers: seven bits a byte, lowest first. */
#ifndef GBTAPE_UTIL_VARINT_H
#define GBTAPE_UTIL_VARINT_H

#include <stdint.h>

#include "lib/util/buffer.h"

enum { VARINT_MAX_SIZE = 10 };

/* 0, -1, 1, -2 ... become 0, 1, 2, 3 ... */
static inline uint64_t zigzag(int64_t number)
{
    return (uint64_t)number << 1 ^ (uint64_t)(number >> 63);
}

static inline int64_t unzigzag(uint64_t number)
{
    return (int64_t)(number >> 1 ^ (0 - (number & 1)));
}

static inline void varint_append(struct buffer *buffer, uint64_t value)
{
    char *at = buffer_reserve(buffer, VARINT_MAX_SIZE);

    for (; value >= 0x80; value >>= 7)
        *at++ = (char)(value | 0x80);
    *at++ = (char)value;
    buffer->size = (size_t)(at - buffer->data);
}

/* Takes one integer off `rest`. False if it is cut short or too long. */
static inline bool varint_take(struct span *rest, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < rest->size && i < VARINT_MAX_SIZE; i++) {
        const uint8_t byte = (uint8_t)rest->data[i];

        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *rest = span_skip(*rest, i + 1);
            return true;
        }
    }
    return false;
}

#endif
