/*
 * Codes a block's records, after its lines. Most reads end where a line starts, and the line says
 * so in a fraction of a bit: it is a mark. Only the other reads need a size.
 */
#ifndef GBTAPE_TAPE_CODEC_RECORDS_H
#define GBTAPE_TAPE_CODEC_RECORDS_H

#include "lib/tape/block.h"
#include "lib/tape/codec/rans.h"

/* Offsets in one stream, rising. The stream's end is the last. */
struct marks {
    ARRAY(uint32_t) offsets;
};

/* Walks over the reads of one side. The caller sets `block` and `side`. */
struct read_finder {
    const struct block *block;
    enum side side;
    size_t entry;
    size_t end;
};

/* Whether a read ends at `offset`, which must be inside the stream and must not go back. */
static inline bool read_finder_ends_at(struct read_finder *finder, size_t offset)
{
    while (finder->end < offset) {
        const struct block_entry *const entry = &finder->block->entries.items[finder->entry++];

        if (entry->kind == RECORD_DATA && entry->side == finder->side)
            finder->end += entry->size;
    }
    return finder->end == offset;
}

void records_encode(const struct block *block, struct rans_writer *writer);

/* Appends `count` entries to the block. They may yet be inconsistent with its streams. */
bool records_decode(struct block *block, size_t count, const struct marks marks[SIDE_COUNT],
                    struct rans_reader *reader);

#endif
