/* The reading half of codec 2, which docs/codec.md specifies. */
#ifndef GBTAPE_TAPE_CODEC_DECODER_H
#define GBTAPE_TAPE_CODEC_DECODER_H

#include "lib/tape/block.h"

/* Text is copied in pieces of this size, so this many bytes after it must be readable. */
enum { DECODER_OVERREAD = 32 };

struct decoder;

struct decoder *decoder_new(void);
void decoder_free(struct decoder *decoder);

/* Takes all that precedes the compressed text off `stored`, which must outlive the run. */
bool decoder_start(struct decoder *decoder, struct span *stored);

/* Replaces `block`. The caller checks that the result is consistent. */
bool decoder_run(struct decoder *decoder, struct span text, size_t records, size_t bytes,
                 struct block *block);

#endif
