#include "lib/tape/block.h"

void block_append(struct block *block, const struct record *record)
{
    struct block_entry entry = {
        .time_us = record->time_us,
        .tie = record->tie,
        .side = (uint8_t)record->side,
        .kind = (uint8_t)record->kind,
    };

    if (record->kind == RECORD_DATA) {
        entry.size = record->bytes.size;
        buffer_append(&block->streams[record->side], record->bytes);
    } else if (record->kind == RECORD_GAP) {
        entry.size = record->lost;
    }
    ARRAY_PUSH(&block->entries, entry);
}

bool block_next(const struct block *block, struct block_position *position, struct record *record)
{
    if (position->entry >= block->entries.count)
        return false;
    const struct block_entry *const entry = &block->entries.items[position->entry++];

    *record = (struct record){
        .time_us = entry->time_us,
        .tie = entry->tie,
        .side = (enum side)entry->side,
        .kind = (enum record_kind)entry->kind,
        .bytes = SPAN(""),
    };
    if (record->kind == RECORD_DATA) {
        const struct buffer *const stream = &block->streams[entry->side];

        record->bytes.data =
            stream->size > 0 ? stream->data + position->offsets[entry->side] : NULL;
        record->bytes.size = entry->size;
        position->offsets[entry->side] += entry->size;
    } else {
        record->lost = entry->size;
    }
    return true;
}

size_t block_bytes(const struct block *block)
{
    return block->streams[SIDE_SERVER].size + block->streams[SIDE_CLIENT].size;
}

size_t block_memory(const struct block *block)
{
    return block_bytes(block) + block->entries.count * sizeof(struct block_entry);
}

bool block_is_consistent(const struct block *block, size_t server_bytes, size_t client_bytes)
{
    uint64_t totals[SIDE_COUNT] = {0};
    int64_t previous_us = 0;

    for (size_t i = 0; i < block->entries.count; i++) {
        const struct block_entry *const entry = &block->entries.items[i];

        if (entry->time_us < previous_us || entry->time_us > TAPE_LATEST_US ||
            entry->side >= SIDE_COUNT || entry->kind > RECORD_GAP)
            return false;
        previous_us = entry->time_us;
        if (entry->kind != RECORD_DATA)
            continue;
        if (entry->size == 0 || entry->size > BLOCK_MOST_BYTES)
            return false;
        totals[entry->side] += entry->size;
    }
    return totals[SIDE_SERVER] == server_bytes && totals[SIDE_CLIENT] == client_bytes;
}

void block_clear(struct block *block)
{
    block->entries.count = 0;
    block->streams[SIDE_SERVER].size = 0;
    block->streams[SIDE_CLIENT].size = 0;
}

void block_free(struct block *block)
{
    free(block->entries.items);
    buffer_free(&block->streams[SIDE_SERVER]);
    buffer_free(&block->streams[SIDE_CLIENT]);
    *block = (struct block){0};
}
