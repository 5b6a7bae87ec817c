#include "lib/tape/codec/codec.h"

#include <zstd.h>

#include "lib/tape/codec/decoder.h"
#include "lib/tape/codec/encoder.h"
#include "lib/tape/codec/plain.h"

enum { COMPRESSION_LEVEL = 3, SMALL_BLOCK_BYTES = 32 << 10 };

/* A hash table that fits the L1 cache finds nearly all the matches in this traffic. */
enum { FAST_LEVEL = 1, FAST_HASH_BITS = 12 };

/* Each half is made when it is first needed: most programs only read or only write. */
struct codec {
    struct encoder *encoder;
    struct decoder *decoder;
    ZSTD_CCtx *compressor;
    ZSTD_DCtx *decompressor;
    struct buffer plain; /* what goes into zstd or came out of it */
    struct buffer zstd_result;
};

struct codec *codec_new(void)
{
    return xcalloc(1, sizeof(struct codec));
}

void codec_free(struct codec *codec)
{
    if (codec == NULL)
        return;
    encoder_free(codec->encoder);
    decoder_free(codec->decoder);
    ZSTD_freeCCtx(codec->compressor);
    ZSTD_freeDCtx(codec->decompressor);
    buffer_free(&codec->plain);
    buffer_free(&codec->zstd_result);
    free(codec);
}

/* Appends one frame. */
static void compress(struct codec *codec, struct span bytes, int level, struct buffer *stored)
{
    const size_t room = ZSTD_compressBound(bytes.size);

    if (codec->compressor == NULL)
        codec->compressor = or_die(ZSTD_createCCtx());
    ZSTD_CCtx_reset(codec->compressor, ZSTD_reset_session_and_parameters);
    ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_compressionLevel, level);
    if (level == FAST_LEVEL)
        ZSTD_CCtx_setParameter(codec->compressor, ZSTD_c_hashLog, FAST_HASH_BITS);
    const size_t size = ZSTD_compress2(codec->compressor, buffer_reserve(stored, room), room,
                                       bytes.data, bytes.size);
    /* With that much room, only a lack of memory can make it fail. */
    or_die(ZSTD_isError(size) ? NULL : stored);
    stored->size += size;
}

/* Replaces `bytes` with what they decompress to, if that fits in `room`. */
static bool decompress(struct codec *codec, struct span *bytes, size_t room)
{
    if (codec->decompressor == NULL)
        codec->decompressor = or_die(ZSTD_createDCtx());
    char *const plain = buffer_reserve(&codec->plain, room + DECODER_OVERREAD);
    const size_t size =
        ZSTD_decompressDCtx(codec->decompressor, plain, room, bytes->data, bytes->size);

    *bytes = (struct span){plain, size};
    return !ZSTD_isError(size);
}

static enum codec_id encode_with_zstd(struct codec *codec, const struct block *block,
                                      struct buffer *stored)
{
    plain_encode(block, &codec->plain);
    stored->size = 0;
    compress(codec, buffer_span(&codec->plain), COMPRESSION_LEVEL, stored);
    return CODEC_ZSTD;
}

/*
 * zstd wins on tiny blocks and on long stretches that repeat, but always trying it would halve the
 * speed. zstd needs several times as many bytes for a new tuple as CODEC_LINES does, and the same
 * for the text. So it can win on a large block only if those two are a small part of the result.
 */
static bool zstd_may_win(size_t coded_size, size_t text_size, size_t new_bytes)
{
    return coded_size > new_bytes * 4 + text_size / 8;
}

enum codec_id codec_encode(struct codec *codec, const struct block *block, struct buffer *stored)
{
    struct encoding encoding;

    if (codec->encoder == NULL)
        codec->encoder = encoder_new();
    if (!encoder_run(codec->encoder, block, stored, &encoding))
        return encode_with_zstd(codec, block, stored);

    const size_t coded_size = stored->size;
    compress(codec, encoding.text, COMPRESSION_LEVEL, stored);
    if (block_bytes(block) > SMALL_BLOCK_BYTES &&
        !zstd_may_win(coded_size, stored->size - coded_size, encoding.new_bytes))
        return CODEC_LINES;

    encode_with_zstd(codec, block, &codec->zstd_result);
    if (stored->size < codec->zstd_result.size)
        return CODEC_LINES;
    stored->size = 0;
    buffer_append(stored, buffer_span(&codec->zstd_result));
    return CODEC_ZSTD;
}

enum codec_id codec_encode_fast(struct codec *codec, const struct block *block,
                                struct buffer *stored)
{
    plain_encode_entries(block, &codec->plain);
    stored->size = 0;
    /* A frame for each part saves copying them together. */
    compress(codec, buffer_span(&codec->plain), FAST_LEVEL, stored);
    compress(codec, buffer_span(&block->streams[SIDE_SERVER]), FAST_LEVEL, stored);
    compress(codec, buffer_span(&block->streams[SIDE_CLIENT]), FAST_LEVEL, stored);
    return CODEC_ZSTD;
}

bool codec_templates(struct codec *codec, struct span stored, size_t bytes, struct span *text)
{
    if (codec->decoder == NULL)
        codec->decoder = decoder_new();
    *text = stored;
    return bytes <= BLOCK_MOST_BYTES && decoder_start(codec->decoder, text) &&
           decompress(codec, text, bytes);
}

static bool decode_plain(struct span stored, size_t records, size_t bytes, struct block *block)
{
    return plain_decode(stored, records, block) && block_bytes(block) == bytes &&
           block_is_consistent(block, block->streams[SIDE_SERVER].size,
                               block->streams[SIDE_CLIENT].size);
}

bool codec_decode(struct codec *codec, enum codec_id id, struct span stored, size_t records,
                  size_t bytes, struct block *block)
{
    if (records > BLOCK_MOST_RECORDS || bytes > BLOCK_MOST_BYTES)
        return false;
    switch (id) {
    case CODEC_PLAIN:
        return decode_plain(stored, records, bytes, block);
    case CODEC_ZSTD:
        return decompress(codec, &stored, bytes + records * PLAIN_MOST_BYTES_PER_RECORD) &&
               decode_plain(stored, records, bytes, block);
    case CODEC_LINES:
        return codec_templates(codec, stored, bytes, &stored) &&
               decoder_run(codec->decoder, stored, records, bytes, block, NULL);
    }
    return false;
}

bool codec_decode_typed(struct codec *codec, enum codec_id id, struct span stored, size_t records,
                        size_t bytes, struct block *block, struct typed_block *typed)
{
    struct span text;

    typed_block_clear(typed);
    return (id == CODEC_LINES && records <= BLOCK_MOST_RECORDS &&
            codec_templates(codec, stored, bytes, &text) &&
            decoder_run(codec->decoder, text, records, bytes, block, typed)) ||
           codec_decode(codec, id, stored, records, bytes, block);
}
