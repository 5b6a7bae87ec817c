/*
 * The entropy coder: symbols by rANS with adaptive frequencies, and plain bits in a stream beside
 * them. Two states take turns, so that the processor can work on two symbols at once.
 */
#ifndef GBTAPE_TAPE_CODEC_RANS_H
#define GBTAPE_TAPE_CODEC_RANS_H

#include <endian.h>

#include "lib/tape/codec/frequencies.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"
#include "lib/util/varint.h"

enum {
    RANS_LOWEST_STATE = 1 << 16,
    RANS_LONG = FREQUENCY_SYMBOLS - 1, /* as part of a number's length: more follows */
};

struct rans_range {
    uint16_t start;
    uint16_t size;
};

/* Symbols are decoded in the reverse of the order they are coded in, so they wait as ranges. */
struct rans_writer {
    ARRAY(struct rans_range) ranges;
    struct buffer bits; /* whole bytes; the rest is pending */
    uint64_t pending;
    unsigned pending_count;
};

/* Past its input it reads zeros, so callers need only ask rans_reader_is_at_end at the end. */
struct rans_reader {
    uint32_t state;
    struct span words;
    uint32_t next_state; /* apart from the other, or gcc swaps them in a vector: 7% slower */
    struct span bits;
    size_t word_at; /* in bytes */
    size_t bit_at;
    bool failed;
};

/* For a number: its length in bits, and what goes beyond RANS_LONG of that. */
struct number_frequencies {
    struct frequencies length;
    struct frequencies excess;
};

void number_frequencies_reset(struct number_frequencies *frequencies, size_t count);

/* A zeroed writer is empty too. */
void rans_writer_clear(struct rans_writer *writer);
void rans_writer_free(struct rans_writer *writer);

/* Appends all that was put. The writer must be cleared before it is used again. */
void rans_writer_finish(struct rans_writer *writer, struct buffer *stored);

/* Takes what rans_writer_finish appended off `rest`. */
bool rans_reader_start(struct rans_reader *reader, struct span *rest);

/* Whether exactly what was put has been taken. */
bool rans_reader_is_at_end(const struct rans_reader *reader);

/* The little-endian number at `offset`, where fewer than eight bytes are left. */
uint64_t rans_load_tail(struct span bytes, size_t offset);

/* The parts of rans_put_number and rans_take_number for RANS_LONG bits or more. */
void rans_put_long(struct rans_writer *writer, struct frequencies *excess, uint64_t number);
uint64_t rans_take_long(struct rans_reader *reader, struct frequencies *excess);

static inline unsigned bit_length(uint64_t number)
{
    return (unsigned)(64 - __builtin_clzll(number | 1)) - (number == 0);
}

static inline void rans_put(struct rans_writer *writer, struct frequencies *frequencies,
                            unsigned symbol)
{
    if (frequencies->due == 0)
        frequencies_revise(frequencies);
    const uint16_t start = frequencies->starts[symbol];

    ARRAY_PUSH(&writer->ranges,
               (struct rans_range){start, (uint16_t)(frequencies->starts[symbol + 1] - start)});
    frequencies_count(frequencies, symbol);
}

static inline void rans_put_bits(struct rans_writer *writer, uint64_t bits, unsigned count)
{
    const uint64_t low = bits & ((UINT64_C(1) << count) - 1);
    const uint64_t pending = writer->pending | low << writer->pending_count;
    const uint64_t little = htole64(pending);
    const unsigned total = writer->pending_count + count;

    memcpy(buffer_reserve(&writer->bits, sizeof little), &little, sizeof little);
    writer->bits.size += total / 8;
    writer->pending = pending >> (total / 8 * 8);
    writer->pending_count = total % 8;
}

/* A number is its length in bits, then those bits without the highest. */
static inline void rans_put_number(struct rans_writer *writer,
                                   struct number_frequencies *frequencies, uint64_t number)
{
    const unsigned length = bit_length(number);

    rans_put(writer, &frequencies->length, length < RANS_LONG ? length : RANS_LONG);
    if (length < RANS_LONG)
        rans_put_bits(writer, number, length - (length > 0));
    else
        rans_put_long(writer, &frequencies->excess, number);
}

static inline uint64_t rans_load(struct span bytes, size_t offset)
{
    uint64_t little = 0;

    if (offset + sizeof little > bytes.size)
        return rans_load_tail(bytes, offset);
    memcpy(&little, bytes.data + offset, sizeof little);
    return le64toh(little);
}

static inline unsigned rans_take(struct rans_reader *reader, struct frequencies *frequencies)
{
    if (frequencies->due == 0)
        frequencies_revise_with_hints(frequencies);
    const uint32_t slot = reader->state % FREQUENCY_SLOTS;
    const unsigned symbol = frequencies_find(frequencies, slot);
    const uint32_t start = frequencies->starts[symbol];
    const uint32_t size = frequencies->starts[symbol + 1] - start;
    uint32_t state = size * (reader->state >> FREQUENCY_BITS) + slot - start;

    if (state < RANS_LOWEST_STATE) {
        state = state << 16 | (uint16_t)rans_load(reader->words, reader->word_at);
        reader->word_at += 2;
    }
    reader->state = reader->next_state;
    reader->next_state = state;
    frequencies_count(frequencies, symbol);
    return symbol;
}

static inline uint64_t rans_take_bits(struct rans_reader *reader, unsigned count)
{
    const uint64_t bits = rans_load(reader->bits, reader->bit_at / 8) >> (reader->bit_at % 8);

    reader->bit_at += count;
    return bits & ((UINT64_C(1) << count) - 1);
}

static inline uint64_t rans_take_number(struct rans_reader *reader,
                                        struct number_frequencies *frequencies)
{
    const unsigned length = rans_take(reader, &frequencies->length);

    if (length == RANS_LONG)
        return rans_take_long(reader, &frequencies->excess);
    return UINT64_C(1) << length >> 1 | rans_take_bits(reader, length - (length > 0));
}

#endif
