#include "lib/tape/codec/plain.h"

#include "lib/util/varint.h"

void plain_encode_entries(const struct block *block, struct buffer *stored)
{
    int64_t previous_us = 0;

    stored->size = 0;
    for (size_t i = 0; i < block->entries.count; i++) {
        const struct block_entry *const entry = &block->entries.items[i];

        varint_append(stored, (uint64_t)entry->tie << 3 | (uint64_t)entry->kind << 1 | entry->side);
        varint_append(stored, (uint64_t)(entry->time_us - previous_us));
        varint_append(stored, entry->size);
        previous_us = entry->time_us;
    }
}

void plain_encode(const struct block *block, struct buffer *stored)
{
    plain_encode_entries(block, stored);
    buffer_append(stored, buffer_span(&block->streams[SIDE_SERVER]));
    buffer_append(stored, buffer_span(&block->streams[SIDE_CLIENT]));
}

bool plain_decode(struct span stored, size_t records, struct block *block)
{
    uint64_t time_us = 0;
    uint64_t server_bytes = 0;

    block_clear(block);
    for (size_t i = 0; i < records; i++) {
        uint64_t head = 0;
        uint64_t delay_us = 0;
        struct block_entry entry;

        if (!varint_take(&stored, &head) || !varint_take(&stored, &delay_us) ||
            !varint_take(&stored, &entry.size))
            return false;
        time_us += delay_us;
        entry.time_us = (int64_t)time_us;
        entry.tie = (uint32_t)(head >> 3);
        entry.kind = head >> 1 & 3;
        entry.side = head & 1;
        if (entry.kind == RECORD_DATA && entry.side == SIDE_SERVER)
            server_bytes += entry.size;
        ARRAY_PUSH(&block->entries, entry);
    }
    if (server_bytes > stored.size)
        return false;
    buffer_append(&block->streams[SIDE_SERVER], span_head(stored, server_bytes));
    buffer_append(&block->streams[SIDE_CLIENT], span_skip(stored, server_bytes));
    return true;
}
