/*
 * The uncompressed form of a block. Each record is three varints:
 *
 *     tie * 8 + kind * 2 + side,  microseconds since the record before (or since 0),  size
 *
 * After the last record come the server's bytes, then the client's.
 */
#ifndef GBTAPE_TAPE_CODEC_PLAIN_H
#define GBTAPE_TAPE_CODEC_PLAIN_H

#include "lib/tape/block.h"

enum { PLAIN_MOST_BYTES_PER_RECORD = 30 };

/* Each replaces its output. */
void plain_encode(const struct block *block, struct buffer *stored);

/* Only what comes before the two streams. */
void plain_encode_entries(const struct block *block, struct buffer *stored);
bool plain_decode(struct span stored, size_t records, struct block *block);

#endif
