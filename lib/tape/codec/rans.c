#include "lib/tape/codec/rans.h"

#include "lib/util/varint.h"

enum { STATES_SIZE = 8, BITS_AT_ONCE = 32 };

void number_frequencies_reset(struct number_frequencies *frequencies, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        frequencies_reset(&frequencies[i].length, 1);
        frequencies_reset(&frequencies[i].excess, 1);
    }
}

void rans_writer_clear(struct rans_writer *writer)
{
    writer->ranges.count = 0;
    writer->bits.size = 0;
    writer->pending = 0;
    writer->pending_count = 0;
}

void rans_writer_free(struct rans_writer *writer)
{
    free(writer->ranges.items);
    buffer_free(&writer->bits);
    *writer = (struct rans_writer){0};
}

void rans_put_long(struct rans_writer *writer, struct frequencies *excess, uint64_t number)
{
    const unsigned length = bit_length(number);
    const unsigned first = length > BITS_AT_ONCE ? BITS_AT_ONCE : length - 1;
    unsigned rest = length - RANS_LONG;

    for (; rest >= RANS_LONG; rest -= RANS_LONG)
        rans_put(writer, excess, RANS_LONG);
    rans_put(writer, excess, rest);
    rans_put_bits(writer, number, first);
    rans_put_bits(writer, number >> first, length - 1 - first);
}

uint64_t rans_take_long(struct rans_reader *reader, struct frequencies *excess)
{
    unsigned length = RANS_LONG;

    for (unsigned part = RANS_LONG; part == RANS_LONG;) {
        part = rans_take(reader, excess);
        length += part;
        if (length > 64) {
            reader->failed = true;
            return 0;
        }
    }
    const unsigned first = length > BITS_AT_ONCE ? BITS_AT_ONCE : length - 1;
    const uint64_t low = rans_take_bits(reader, first);

    return UINT64_C(1) << (length - 1) | rans_take_bits(reader, length - 1 - first) << first | low;
}

static void store_word(char *at, uint32_t word)
{
    const uint16_t little = htole16((uint16_t)word);

    memcpy(at, &little, sizeof little);
}

/* Codes the ranges, last first, into the bytes before `end`. Returns where the result starts. */
static char *code_ranges(const struct rans_writer *writer, char *end)
{
    uint32_t next = RANS_LOWEST_STATE;
    uint32_t after_next = RANS_LOWEST_STATE;
    char *at = end;

    for (size_t i = writer->ranges.count; i-- > 0;) {
        const struct rans_range range = writer->ranges.items[i];
        const uint32_t full = after_next >= (uint32_t)range.size << (32 - FREQUENCY_BITS);
        const uint32_t state = after_next >> (16 * full);

        store_word(at - 2, after_next);
        at -= 2 * full;
        after_next = next;
        next = (state / range.size << FREQUENCY_BITS) + state % range.size + range.start;
    }
    at -= STATES_SIZE;
    store_word(at, next);
    store_word(at + 2, next >> 16);
    store_word(at + 4, after_next);
    store_word(at + 6, after_next >> 16);
    return at;
}

void rans_writer_finish(struct rans_writer *writer, struct buffer *stored)
{
    const size_t room = VARINT_MAX_SIZE + STATES_SIZE + 2 * writer->ranges.count;
    char *const end = buffer_reserve(stored, room) + room;
    const char *const words = code_ranges(writer, end);
    const size_t size = (size_t)(end - words);

    varint_append(stored, size);
    memmove(stored->data + stored->size, words, size);
    stored->size += size;

    rans_put_bits(writer, 0, 7);
    varint_append(stored, writer->bits.size);
    buffer_append(stored, buffer_span(&writer->bits));
}

static bool take_section(struct span *rest, struct span *section)
{
    uint64_t size = 0;

    if (!varint_take(rest, &size) || size > rest->size)
        return false;
    *section = span_head(*rest, size);
    *rest = span_skip(*rest, size);
    return true;
}

bool rans_reader_start(struct rans_reader *reader, struct span *rest)
{
    *reader = (struct rans_reader){.word_at = STATES_SIZE};
    if (!take_section(rest, &reader->words) || !take_section(rest, &reader->bits))
        return false;
    const uint64_t states = rans_load(reader->words, 0);

    reader->state = (uint32_t)states;
    reader->next_state = (uint32_t)(states >> 32);
    return true;
}

bool rans_reader_is_at_end(const struct rans_reader *reader)
{
    return !reader->failed && reader->word_at == reader->words.size &&
           (reader->bit_at + 7) / 8 == reader->bits.size && reader->state == RANS_LOWEST_STATE &&
           reader->next_state == RANS_LOWEST_STATE;
}

uint64_t rans_load_tail(struct span bytes, size_t offset)
{
    uint64_t little = 0;

    if (offset < bytes.size)
        memcpy(&little, bytes.data + offset, bytes.size - offset);
    return le64toh(little);
}
