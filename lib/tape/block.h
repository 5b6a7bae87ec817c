/* A run of one connection's records in memory: the unit that is compressed and checksummed. */
#ifndef GBTAPE_TAPE_BLOCK_H
#define GBTAPE_TAPE_BLOCK_H

#include "lib/tape/record.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"

/* Limits of the format. A writer stays under them, and a reader refuses what does not. */
enum {
    BLOCK_MOST_BYTES = 8 << 20, /* both streams together */
    BLOCK_MOST_RECORDS = 1 << 18,
};

struct block_entry {
    int64_t time_us;
    uint64_t size; /* of a read, at least 1; what a gap lost; 0 otherwise */
    uint32_t tie;
    uint8_t side;
    uint8_t kind;
};

/* A zeroed block is empty. Each stream is its side's reads, joined. */
struct block {
    ARRAY(struct block_entry) entries;
    struct buffer streams[SIDE_COUNT];
};

/* Zeroed, it stands before the first record. */
struct block_position {
    size_t entry;
    size_t offsets[SIDE_COUNT];
};

void block_append(struct block *block, const struct record *record);

/* The record's bytes point into the block. If that has none, they have a size but no data. */
bool block_next(const struct block *block, struct block_position *position, struct record *record);

size_t block_bytes(const struct block *block);

/* Its bytes and its entries together. */
size_t block_memory(const struct block *block);

/* Whether times are in range and in order, and each side's reads add up to that many bytes. */
bool block_is_consistent(const struct block *block, size_t server_bytes, size_t client_bytes);

/* Empties it and keeps its memory. */
void block_clear(struct block *block);
void block_free(struct block *block);

#endif
