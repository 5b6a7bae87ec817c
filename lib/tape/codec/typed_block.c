#include "lib/tape/codec/typed_block.h"

void typed_block_clear(struct typed_block *block)
{
    while (block->templates.count > 0)
        shape_free(&block->templates.items[--block->templates.count].shape);
    for (size_t side = 0; side < SIDE_COUNT; side++)
        block->lines[side].count = block->lines_taken[side] = 0;
    block->tuples.count = 0;
    block->text.size = 0;
}

void typed_block_free(struct typed_block *block)
{
    typed_block_clear(block);
    free(block->lines[SIDE_SERVER].items);
    free(block->lines[SIDE_CLIENT].items);
    free(block->templates.items);
    free(block->tuples.items);
    buffer_free(&block->text);
}
