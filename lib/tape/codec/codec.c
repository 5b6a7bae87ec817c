#include "lib/tape/codec/codec.h"

#include <zstd.h>

#include "lib/tape/codec/plain.h"

enum { COMPRESSION_LEVEL = 3 };

struct codec {
    struct buffer plain;
};

struct codec *codec_new(void)
{
    return xcalloc(1, sizeof(struct codec));
}

void codec_free(struct codec *codec)
{
    if (codec == NULL)
        return;
    buffer_free(&codec->plain);
    free(codec);
}

enum codec_id codec_encode(struct codec *codec, const struct block *block, struct buffer *stored)
{
    plain_encode(block, &codec->plain);
    const size_t room = ZSTD_compressBound(codec->plain.size);
    stored->size = 0;
    const size_t size = ZSTD_compress(buffer_reserve(stored, room), room, codec->plain.data,
                                      codec->plain.size, COMPRESSION_LEVEL);
    if (ZSTD_isError(size)) {
        plain_encode(block, stored);
        return CODEC_PLAIN;
    }
    stored->size = size;
    return CODEC_ZSTD;
}

bool codec_decode(struct codec *codec, enum codec_id id, struct span stored, size_t records,
                  size_t bytes, struct block *block)
{
    if (records > BLOCK_MOST_RECORDS || bytes > BLOCK_MOST_BYTES)
        return false;
    if (id == CODEC_ZSTD) {
        const size_t room = bytes + records * PLAIN_MOST_BYTES_PER_RECORD;

        codec->plain.size = 0;
        const size_t size =
            ZSTD_decompress(buffer_reserve(&codec->plain, room), room, stored.data, stored.size);
        if (ZSTD_isError(size))
            return false;
        stored = (struct span){codec->plain.data, size};
    } else if (id != CODEC_PLAIN) {
        return false;
    }
    return plain_decode(stored, records, block) && block_bytes(block) == bytes &&
           block_is_consistent(block);
}
