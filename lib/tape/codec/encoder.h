/* The writing half of codec 2, which docs/codec.md specifies. */
#ifndef GBTAPE_TAPE_CODEC_ENCODER_H
#define GBTAPE_TAPE_CODEC_ENCODER_H

#include "lib/tape/block.h"

struct encoder;

struct encoding {
    struct span text; /* templates and verbatim lines, still to be compressed; the encoder's */
    size_t new_bytes; /* an estimate of the bytes spent on tuples not seen before */
};

struct encoder *encoder_new(void);
void encoder_free(struct encoder *encoder);

/* Replaces `stored` with all that precedes the text. False if the block is too unlike a game's. */
bool encoder_run(struct encoder *encoder, const struct block *block, struct buffer *stored,
                 struct encoding *encoding);

#endif
