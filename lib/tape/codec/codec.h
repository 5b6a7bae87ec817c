/* Turns a block into the bytes that a tape stores, and back. */
#ifndef GBTAPE_TAPE_CODEC_CODEC_H
#define GBTAPE_TAPE_CODEC_CODEC_H

#include "lib/tape/block.h"

/* The values are stored on tapes. */
enum codec_id {
    CODEC_PLAIN = 0, /* not compressed: the journal */
    CODEC_ZSTD = 1,  /* the plain form in zstd frames */
    CODEC_LINES = 2, /* lines as templates and predicted numbers */
};

/* Working memory, kept between blocks. One thread uses it at a time. */
struct codec;

struct codec *codec_new(void);
void codec_free(struct codec *codec);

/* Replaces `stored` with the compressed block and returns the codec that suited it. */
enum codec_id codec_encode(struct codec *codec, const struct block *block, struct buffer *stored);

/* Likewise, but several times faster and larger. */
enum codec_id codec_encode_fast(struct codec *codec, const struct block *block,
                                struct buffer *stored);

/*
 * Replaces `block` with what `stored` holds, which must be exactly `records` records and `bytes`
 * bytes. The input is untrusted: false if it is anything but a consistent block of that size.
 */
bool codec_decode(struct codec *codec, enum codec_id id, struct span stored, size_t records,
                  size_t bytes, struct block *block);

/*
 * Of a CODEC_LINES block, far faster than decoding it: each of its lines at least once, with or
 * without its numbers. The text lasts until the codec's next use.
 */
bool codec_templates(struct codec *codec, struct span stored, size_t bytes, struct span *text);

#endif
