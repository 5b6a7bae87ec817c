/* The reading half of codec 2, which docs/codec.md specifies. */
#ifndef GBTAPE_TAPE_CODEC_DECODER_H
#define GBTAPE_TAPE_CODEC_DECODER_H

#include "lib/tape/block.h"
#include "lib/tape/codec/typed_block.h"

/* Text is copied in pieces of this size, so this many bytes after it must be readable. */
enum { DECODER_OVERREAD = 32 };

struct decoder;

struct decoder *decoder_new(void);
void decoder_free(struct decoder *decoder);

/* Takes all that precedes the compressed text off `stored`, which must outlive the run. */
bool decoder_start(struct decoder *decoder, struct span *stored);

/*
 * Replaces `block`, and is false unless that is consistent. Given an empty `typed`, it puts the
 * lines there instead of printing them, and also fails if they would take too much memory.
 */
bool decoder_run(struct decoder *decoder, struct span text, size_t records, size_t bytes,
                 struct block *block, struct typed_block *typed);

#endif
