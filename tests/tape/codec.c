#include "lib/tape/codec/codec.h"

#include <zlib.h>
#include <zstd.h>

#include "lib/tape/codec/plain.h"
#include "tests/support/test.h"
#include "tests/tape/codec_samples.h"

struct stored {
    enum codec_id id;
    struct span bytes;
};

static struct span plain_form(const struct block *block)
{
    struct buffer plain = {0};

    plain_encode(block, &plain);
    return keep(&plain);
}

static size_t zstd_size(const struct block *block)
{
    const struct span plain = plain_form(block);
    const size_t room = ZSTD_compressBound(plain.size);
    char *const frame = xmalloc(room);
    const size_t size = ZSTD_compress(frame, room, plain.data, plain.size, 3);

    free(frame);
    return size;
}

static struct stored encode(struct codec *codec, const struct block *block)
{
    struct buffer bytes = {0};
    const enum codec_id id = codec_encode(codec, block, &bytes);

    return (struct stored){id, keep(&bytes)};
}

/* Asserts what holds for every block: it comes back exactly, and zstd alone is not much smaller. */
static struct stored round_trip(struct block *block)
{
    struct codec *const writer = codec_new();
    struct codec *const reader = codec_new();
    const struct stored stored = encode(writer, block);
    struct block back = {0};

    ck_assert(codec_decode(reader, stored.id, stored.bytes, block->entries.count,
                           block_bytes(block), &back));
    assert_same_bytes(plain_form(&back), plain_form(block));
    ck_assert_uint_le(stored.bytes.size, zstd_size(block) * 5 / 4);
    block_free(&back);
    block_free(block);
    codec_free(writer);
    codec_free(reader);
    return stored;
}

TEST(a_match_takes_under_half_of_what_zstd_needs)
{
    struct block block = {0};

    add_match(&block, 1, 3000);
    const size_t rival = zstd_size(&block);
    const struct stored stored = round_trip(&block);

    ck_assert_int_eq(stored.id, CODEC_LINES);
    ck_assert_uint_lt(stored.bytes.size, rival / 2);
}

TEST(a_block_compressed_fast_is_plain_zstd_and_comes_back_exactly)
{
    struct codec *const codec = codec_new();
    struct rng rng = {1};
    struct block block = {0};
    struct block back = {0};
    struct buffer stored = {0};

    add_match(&block, 1, 600);
    add_oddities(&block, &rng, 150);
    ck_assert_int_eq(codec_encode_fast(codec, &block, &stored), CODEC_ZSTD);
    ck_assert_uint_lt(stored.size, block_bytes(&block) / 2);
    ck_assert(codec_decode(codec, CODEC_ZSTD, keep(&stored), block.entries.count,
                           block_bytes(&block), &back));
    assert_same_bytes(plain_form(&back), plain_form(&block));
    block_free(&back);
    block_free(&block);
    codec_free(codec);
}

/* The match makes sure that it is the line codec which meets the rest. */
TEST_EACH(odd_numbers_reads_and_events_come_back_exactly, seed, 20)
{
    struct rng rng = {(uint64_t)seed};
    struct block block = {0};

    add_oddities(&block, &rng, 150);
    add_match(&block, rng_next(&rng), 600);
    add_oddities(&block, &rng, 150);
    ck_assert_int_eq(round_trip(&block).id, CODEC_LINES);
}

TEST(every_odd_value_can_follow_every_other)
{
    struct block block = {0};

    add_match(&block, 1, 2000);
    for (size_t i = 0; i < odd_value_count; i++)
        for (size_t j = 0; j < odd_value_count; j++)
            add_text(&block,
                     span_of(format("UPD {Loc %s} {Vel %s}\r\nUPD {Loc %s} {Vel %s}\r\n",
                                    odd_values[i], odd_values[j], odd_values[j], odd_values[i])));
    ck_assert_int_eq(round_trip(&block).id, CODEC_LINES);
}

TEST(a_small_block_is_compressed_and_no_larger_than_with_zstd)
{
    struct rng rng = {1};

    for (uint64_t records = 0; records < 40; records++) {
        struct block block = {0};

        add_oddities(&block, &rng, records);
        const size_t rival = zstd_size(&block);
        const struct stored stored = round_trip(&block);

        ck_assert_int_ne(stored.id, CODEC_PLAIN); /* which would pass for the journal */
        ck_assert_uint_le(stored.bytes.size, rival);
    }
}

TEST(the_earliest_and_latest_times_come_back)
{
    struct block block = {0};

    block_append(&block, &(struct record){.kind = RECORD_GAP, .lost = UINT64_MAX});
    add_match(&block, 1, 200);
    for (uint32_t side = 0; side < SIDE_COUNT; side++)
        block_append(&block, &(struct record){.time_us = TAPE_LATEST_US,
                                              .tie = UINT32_MAX - side,
                                              .side = (enum side)side,
                                              .kind = RECORD_RESET});
    ck_assert_int_eq(round_trip(&block).id, CODEC_LINES);
}

/* Each goes past one limit of the model, with `count` pieces that hold a rising number. */
static const struct {
    const char *before, *after;
    int count;
} excesses[] = {
    {"TYPE", " {A 1}\r\n", 300},
    {"MSG {Name", " 1}\r\n", 600},
    {"MSG {Id A", "}\r\n", 17000},
    {"MSG {Id A", "} {A 1} {B 2} {C 3} {D 4} {E 5} {F 6} {G 7} {H 8}\r\n", 4200},
    {"IPTH {Location 1,2,", "}\r\nIPTH {Location 1,2,3}\r\n", 4200},
    {" ", "", 255},
    {" ", "", 257},
    {"word", "", 800},
    {"word", " ", 110000},
};

TEST_EACH(what_exceeds_the_model_comes_back_exactly, i, COUNT_OF(excesses))
{
    struct block block = {0};
    struct buffer text = {0};

    add_match(&block, 1, 3000);
    for (int number = 0; number < excesses[i].count; number++)
        buffer_printf(&text, "%s%d%s", excesses[i].before, number, excesses[i].after);
    buffer_append(&text, SPAN("\r\n"));
    add_read(&block, SIDE_SERVER, 1, &text);
    add_match(&block, 2, 100);
    ck_assert_int_eq(round_trip(&block).id, CODEC_LINES);
}

TEST(random_bytes_come_back_exactly)
{
    struct rng rng = {1};
    struct block block = {0};
    struct buffer text = {0};

    for (size_t i = 0; i < 300000; i++)
        buffer_push(&text, (char)rng_next(&rng));
    add_read(&block, SIDE_CLIENT, 0, &text);
    round_trip(&block);
}

TEST(a_flood_of_tiny_lines_is_left_to_zstd)
{
    struct block block = {0};
    struct buffer text = {0};

    for (size_t i = 0; i < 600000; i++)
        buffer_push(&text, '\n');
    add_read(&block, SIDE_SERVER, 0, &text);
    ck_assert_int_eq(round_trip(&block).id, CODEC_ZSTD);
}

TEST(traffic_in_a_loop_is_left_to_zstd)
{
    struct block match = {0};
    struct block block = {0};

    add_match(&match, 1, 200);
    for (int lap = 0; lap < 30; lap++)
        add_text(&block, buffer_span(&match.streams[SIDE_SERVER]));
    block_free(&match);
    ck_assert_int_eq(round_trip(&block).id, CODEC_ZSTD);
}

TEST(a_block_is_stored_the_same_whatever_came_before)
{
    struct codec *const codec = codec_new();
    struct block block = {0};
    struct block other = {0};
    struct block back = {0};

    add_match(&block, 1, 300);
    add_match(&other, 2, 500);
    const struct stored first = encode(codec, &block);
    const struct stored between = encode(codec, &other);

    assert_same_bytes(encode(codec, &block).bytes, first.bytes);
    ck_assert(codec_decode(codec, between.id, between.bytes, other.entries.count,
                           block_bytes(&other), &back));
    ck_assert(codec_decode(codec, first.id, first.bytes, block.entries.count, block_bytes(&block),
                           &back));
    assert_same_bytes(plain_form(&back), plain_form(&block));
    block_free(&block);
    block_free(&other);
    block_free(&back);
    codec_free(codec);
}

TEST(wrong_counts_and_sizes_are_refused)
{
    struct codec *const codec = codec_new();
    struct block block = {0};

    add_match(&block, 1, 60);
    const struct stored stored = encode(codec, &block);
    const size_t records = block.entries.count;
    const size_t bytes = block_bytes(&block);
    const struct span longer = {stored.bytes.data, stored.bytes.size + 1};

    ck_assert_int_eq(stored.id, CODEC_LINES);
    ck_assert(!codec_decode(codec, stored.id, stored.bytes, records - 1, bytes, &block));
    ck_assert(!codec_decode(codec, stored.id, stored.bytes, records + 1, bytes, &block));
    ck_assert(!codec_decode(codec, stored.id, stored.bytes, records, bytes - 1, &block));
    ck_assert(!codec_decode(codec, stored.id, stored.bytes, records, bytes + 1, &block));
    ck_assert(!codec_decode(codec, stored.id, stored.bytes, records, SIZE_MAX, &block));
    ck_assert(!codec_decode(codec, stored.id, stored.bytes, SIZE_MAX, bytes, &block));
    ck_assert(!codec_decode(codec, stored.id, longer, records, bytes, &block));
    ck_assert(!codec_decode(codec, CODEC_LINES + 1, stored.bytes, records, bytes, &block));
    for (size_t size = 0; size < stored.bytes.size; size++)
        ck_assert(
            !codec_decode(codec, stored.id, span_head(stored.bytes, size), records, bytes, &block));
    ck_assert(codec_decode(codec, stored.id, stored.bytes, records, bytes, &block));
    block_free(&block);
    codec_free(codec);
}

/* Telling damage from data is the checksum's job. The decoder must only not crash. */
TEST(a_damaged_block_leaves_the_decoder_fit_for_the_next)
{
    struct codec *const codec = codec_new();
    struct rng rng = {1};
    struct block block = {0};
    struct block back = {0};
    struct buffer damaged = {0};
    size_t refused = 0;

    add_match(&block, 1, 100);
    add_oddities(&block, &rng, 10);
    const struct stored stored = encode(codec, &block);

    for (size_t i = 0; i < stored.bytes.size; i++) {
        damaged.size = 0;
        buffer_append(&damaged, stored.bytes);
        damaged.data[i] = (char)(damaged.data[i] ^ 1 << rng_below(&rng, 8));
        refused += !codec_decode(codec, CODEC_LINES, buffer_span(&damaged), block.entries.count,
                                 block_bytes(&block), &back);
    }
    ck_assert_uint_gt(refused, 0);
    ck_assert(codec_decode(codec, CODEC_LINES, stored.bytes, block.entries.count,
                           block_bytes(&block), &back));
    assert_same_bytes(plain_form(&back), plain_form(&block));
    buffer_free(&damaged);
    block_free(&block);
    block_free(&back);
    codec_free(codec);
}

/* The file is frozen with the format. It holds a match and oddities, and uses every mode. */
TEST(a_block_from_the_first_release_still_decodes)
{
    const struct span stored = read_file(source_path("tests/tape/codec-2.block"));
    struct codec *const codec = codec_new();
    struct block block = {0};

    ck_assert(codec_decode(codec, CODEC_LINES, stored, 1400, 167215, &block));
    const struct span plain = plain_form(&block);

    ck_assert_uint_eq(crc32_z(0, (const Bytef *)plain.data, plain.size), 0xa8f8f229);
    block_free(&block);
    codec_free(codec);
}
