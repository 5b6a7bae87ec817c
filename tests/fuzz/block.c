/*
 * The block codecs. The input is decoded as it is, and it is also taken as traffic: that must come
 * back exactly, and its stored form, damaged before or beyond zstd, is decoded too.
 */
#include <assert.h>

#include "lib/tape/codec/codec.h"
#include "lib/tape/codec/decoder.h"
#include "lib/tape/codec/encoder.h"
#include "lib/tape/codec/plain.h"
#include "lib/tape/typed_line.h"
#include "lib/util/rng.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Kept between inputs, as a program keeps them between blocks. */
static struct codec *codec;
static struct encoder *encoder;
static struct decoder *decoder;
static struct block block, back;
static struct typed_block typed;
static struct buffer stored, text, expected, actual;

static void decode_as_it_is(struct span input)
{
    if (input.size < 2)
        return;
    for (int id = CODEC_PLAIN; id <= CODEC_LINES; id++)
        codec_decode(codec, (enum codec_id)id, span_skip(input, 2), (uint8_t)input.data[0],
                     (uint8_t)input.data[1], &back);
}

static void make_block(struct span input, struct rng *rng)
{
    struct record record = {0};

    block_clear(&block);
    while (input.size > 0) {
        record.time_us += (int64_t)rng_below(rng, UINT64_C(1) << rng_below(rng, 32));
        record.tie = rng_below(rng, 8) == 0 ? (uint32_t)rng_next(rng) : 0;
        record.side = rng_below(rng, 16) == 0 ? SIDE_CLIENT : SIDE_SERVER;
        record.kind = rng_below(rng, 8) == 0 ? (enum record_kind)rng_below(rng, 4) : RECORD_DATA;
        record.lost = UINT64_MAX >> rng_below(rng, 64);
        record.bytes = span_head(input, 1 + rng_below(rng, 100));
        block_append(&block, &record);
        if (record.kind == RECORD_DATA)
            input = span_skip(input, record.bytes.size);
    }
}

static bool came_back(void)
{
    plain_encode(&block, &expected);
    plain_encode(&back, &actual);
    return span_equal(buffer_span(&actual), buffer_span(&expected));
}

/* Codec 2 with its text uncompressed, so that zstd neither hides it nor wins over it. */
static bool decode_into(struct typed_block *lines)
{
    struct span rest = buffer_span(&stored);

    buffer_reserve(&text, DECODER_OVERREAD);
    return decoder_start(decoder, &rest) &&
           decoder_run(decoder, buffer_span(&text), block.entries.count, block_bytes(&block), &back,
                       lines);
}

static bool typed_lines_spell(enum side side)
{
    actual.size = 0;
    for (size_t i = 0; i < typed.lines[side].count; i++) {
        const struct typed_entry entry = typed.lines[side].items[i];
        const struct typed_template *const template = &typed.templates.items[entry.template];
        const size_t start = actual.size;

        tuples_append_line(&actual, template->text, template->hole_count,
                           template->hole_count > 0 ? &typed.tuples.items[entry.first_tuple]
                                                    : NULL);
        if (actual.size - start != entry.size)
            return false;
    }
    return span_equal(buffer_span(&actual), buffer_span(&back.streams[side]));
}

/* Whatever is decoded as typed lines must be what is decoded as text. */
static bool decode_lines(void)
{
    typed_block_clear(&typed);
    const bool is_typed = decode_into(&typed);
    const bool is_decoded = decode_into(NULL);

    assert(!is_typed ||
           (is_decoded && typed_lines_spell(SIDE_SERVER) && typed_lines_spell(SIDE_CLIENT)));
    return is_decoded;
}

static void decode_damaged(struct buffer *part, struct rng *rng)
{
    if (part->size == 0)
        return;
    char *const victim = &part->data[rng_below(rng, part->size)];
    const char original = *victim;

    *victim = (char)(rng_below(rng, 4) == 0 ? 0 : rng_next(rng));
    if (decode_lines())
        assert(block_bytes(&back) == block_bytes(&block));
    *victim = original;
}

static void try_lines(struct rng *rng)
{
    struct encoding encoding;

    if (!encoder_run(encoder, &block, &stored, &encoding))
        return;
    text.size = 0;
    buffer_append(&text, encoding.text);
    const bool decoded = decode_lines();

    assert(decoded && came_back());
    decode_damaged(rng_below(rng, 2) == 0 ? &stored : &text, rng);
}

static void try_best_codec(void)
{
    const enum codec_id id = codec_encode(codec, &block, &stored);
    const bool decoded = codec_decode(codec, id, buffer_span(&stored), block.entries.count,
                                      block_bytes(&block), &back);

    assert(decoded && came_back());
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct span input = {(const char *)data, size};
    struct rng rng = {size};

    if (codec == NULL) {
        codec = codec_new();
        encoder = encoder_new();
        decoder = decoder_new();
    }
    for (size_t i = 0; i < size; i++)
        rng.state = rng.state * 31 + data[i];
    decode_as_it_is(input);
    make_block(input, &rng);
    try_lines(&rng);
    try_best_codec();
    return 0;
}
