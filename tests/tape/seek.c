/* A piece from late in a long connection skips blocks, and must miss nothing by it. */
#include "lib/tape/read/cursor.h"
#include "lib/tape/read/lasting_lines.h"
#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"
#include "lib/util/rng.h"
#include "tests/support/rig.h"

enum { FULL_BLOCK_BYTES = 2 << 20 };

/* Block N is one read at N seconds, with updates between these two. */
static const char *const blocks[][2] = {
    {"INITED\r\n", ""},
    {"AIN {Id Lost}\r\nDIE\r\n", ""},
    {"", "JOIN {Id Whole} {Team 1}\r\n"},
    {"", "JO"},
    {"IN {Id Split}\r\n", ""},
    {"CONFCH {Name New}\r\n", "BEG {Time 5}\r\n"},
    {"END {Time 5}\r\n", ""},
    {"DIE\r\nAIN {Id Rifle}\r\n", ""},
    {"AIN {Id Flak}\r\n", ""},
    {"DIE\r\n", ""},
};

static void write_blocks(void)
{
    struct error error;
    struct rng rng = {1};
    struct writer *const writer = writer_open("t.db", (struct writer_options){0}, &error);

    assert_ok(writer, error);
    struct track *const track = writer_begin(writer, &(struct connection){0});
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        struct buffer text = {0};

        buffer_append(&text, span_of(blocks[i][0]));
        while (text.size < FULL_BLOCK_BYTES)
            buffer_printf(&text, "UPD {Loc %zu.00,%d.00,0.00} {Rot 0,0,0} {Vel 0.00,0.00,0.00}\r\n",
                          text.size, (int)rng_below(&rng, 1000));
        buffer_append(&text, span_of(blocks[i][1]));
        const struct record record = {.time_us = (int64_t)i * SECOND, .bytes = buffer_span(&text)};
        writer_append(writer, track, &record);
        buffer_free(&text);
    }
    assert_ok(writer_close(writer, &error), error);
}

TEST(only_blocks_that_hold_no_part_of_a_lasting_line_are_skipped)
{
    struct error error;
    struct buffer read = {0};
    struct record record;

    write_blocks();
    struct tape *const tape = tape_open("t.db", &error);
    assert_ok(tape, error);
    struct cursor *const cursor = cursor_open(tape, 1);
    while (!cursor_is_at_end(cursor))
        if (!cursor_skip_block(cursor, 7, lasting_lines_outlive_death) &&
            cursor_next(cursor, &record))
            buffer_printf(&read, "%d", (int)(record.time_us / SECOND));
    ck_assert_str_eq(keep(&read).data, "2345789");
    cursor_close(cursor);
    tape_close(tape);
}

TEST(a_late_piece_has_every_belief_and_starts_outside_any_batch)
{
    write_blocks();
    GBTAPE_OK("cut", "t.db", "cut.db", "--from", "9");
    ck_assert_str_eq(GBTAPE_OK("cat", "cut.db", "--to", "8"),
                     "0.000000\t1\tS\tINITED\n"
                     "2.000000\t1\tS\tJOIN {Id Whole} {Team 1}\n"
                     "4.000000\t1\tS\tJOIN {Id Split}\n"
                     "5.000000\t1\tS\tCONFCH {Name New}\n"
                     "7.000000\t1\tS\tAIN {Id Rifle}\n"
                     "8.000000\t1\tS\tAIN {Id Flak}\n");
    assert_contains(recorded_bytes("cut.db", 1, "server").data, "{Id Flak}\r\nDIE\r\nUPD");
}
