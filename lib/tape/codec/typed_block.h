/*
 * A block's two streams as the decoder has them before it prints them: each line is a template and
 * the tuples for its holes. The block that goes with them has its records, but no bytes.
 */
#ifndef GBTAPE_TAPE_CODEC_TYPED_BLOCK_H
#define GBTAPE_TAPE_CODEC_TYPED_BLOCK_H

#include "lib/protocol/shape.h"
#include "lib/protocol/side.h"
#include "lib/protocol/tuple.h"
#include "lib/util/buffer.h"

struct typed_template {
    struct span text; /* with its line end, if it has one */
    unsigned hole_count;
    enum { TEMPLATE_UNREAD, TEMPLATE_SHAPED, TEMPLATE_ODD } use; /* for the reader of the block */
    struct shape shape;                                          /* likewise */
};

struct typed_entry {
    uint32_t size; /* of the line when it is spelled, with its end */
    uint32_t template;
    uint32_t first_tuple;
};

/* Zeroed, it is empty. */
struct typed_block {
    ARRAY(struct typed_entry) lines[SIDE_COUNT];
    size_t lines_taken[SIDE_COUNT]; /* for the reader of the block */
    ARRAY(struct typed_template) templates;
    ARRAY(struct tuple) tuples;
    struct buffer text; /* that the templates point into */
};

/* Empties it and keeps its memory. */
void typed_block_clear(struct typed_block *block);
void typed_block_free(struct typed_block *block);

#endif
