#include <unistd.h>

#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"
#include "tests/import/inspect.h"

#define NOON_US (INT64_C(1767268800) * SECOND)

static const struct connection PLAYER = {
    .identity = "0123456789abcdef0123456789abcdef",
    .client_address = "10.0.0.2:50000",
    .listen_address = "10.0.0.1:4000",
    .server_address = "10.0.0.3:3000",
    .start_us = SECOND,
    .start_unix_us = NOON_US + SECOND,
    .clock_origin_us = 42,
    .seed = 7,
    .controls = CONTROL_ALL,
};

/* A refused connection, and then one with the records given. */
static void write_tape(const char *path, int64_t origin_unix_us, const struct record *records,
                       size_t count)
{
    struct error error;
    struct writer *const writer = writer_open(path, (struct writer_options){0}, &error);

    assert_ok(writer, error);
    writer_set_origin(writer, origin_unix_us);
    writer_end(writer, writer_begin(writer, &(struct connection){.start_us = SECOND}), SECOND,
               "server", ENDING_REFUSED);
    struct track *const track = writer_begin(writer, &PLAYER);
    for (size_t i = 0; i < count; i++)
        writer_append(writer, track, &records[i]);
    writer_end(writer, track, 9 * SECOND, "client", ENDING_RESET);
    assert_ok(writer_close(writer, &error), error);
}

static void write_one_read(const char *path, int64_t origin_unix_us, const char *text)
{
    write_tape(path, origin_unix_us, &(struct record){.time_us = SECOND, .bytes = span_of(text)},
               1);
}

TEST(a_copy_has_the_same_records_and_connections)
{
    const struct record records[] = {
        {.time_us = SECOND, .bytes = SPAN("HELLO_")},
        {.time_us = SECOND, .bytes = SPAN("BOT\r\n")},
        {.time_us = 2 * SECOND, .kind = RECORD_CLOSE},
        {.time_us = 3 * SECOND, .side = SIDE_CLIENT, .kind = RECORD_RESET},
    };

    write_tape("a.db", NOON_US, records, COUNT_OF(records));
    GBTAPE_OK("import", "t.db", "a.db");
    ck_assert_str_eq(inspect_records("t.db"),
                     "1 2 S HELLO_\n1 2 S BOT|\n2 2 S <close>\n3 2 C <reset>\n");
    ck_assert_str_eq(inspect_connection("t.db", 1).ending, ENDING_REFUSED);

    const struct connection copy = inspect_connection("t.db", 2);
    ck_assert_str_eq(copy.identity, PLAYER.identity);
    ck_assert_str_eq(
        format("%s %s %s", copy.client_address, copy.listen_address, copy.server_address),
        "10.0.0.2:50000 10.0.0.1:4000 10.0.0.3:3000");
    ck_assert_str_eq(format("%s %s", copy.ended_by, copy.ending), "client reset");
    ck_assert(copy.start_unix_us == PLAYER.start_unix_us && copy.end_us == 9 * SECOND);
    ck_assert(copy.clock_origin_us == 42 && copy.seed == 7 && copy.controls == CONTROL_ALL);
    ck_assert_int_eq(copy.records, 4);
}

TEST(recordings_line_up_by_the_wall_clock_in_whichever_order_they_are_named)
{
    write_one_read("early.db", NOON_US, "early");
    write_one_read("late.db", NOON_US + 2 * SECOND, "late");
    GBTAPE_OK("import", "t.db", "late.db", "early.db");
    ck_assert_str_eq(inspect_records("t.db"), "1 4 S early\n3 2 S late\n");
    GBTAPE_OK("import", "early.db", "late.db");
    ck_assert_str_eq(inspect_records("early.db"), "1 2 S early\n3 4 S late\n");
}

TEST(a_recording_from_before_the_tape_began_goes_after_its_end)
{
    write_one_read("early.db", NOON_US, "early");
    write_one_read("late.db", NOON_US + 2 * SECOND, "late");
    const struct outcome outcome = expect_status(GBTAPE("import", "late.db", "early.db"), 0);
    assert_contains(outcome.err, "early.db begins before the tape does");
    ck_assert_str_eq(inspect_records("late.db"), "1 2 S late\n11 4 S early\n");
}

TEST(recordings_line_up_with_each_other_after_a_transcript)
{
    import_text("t.db", "4\t1\tS\tA\n");
    write_one_read("early.db", NOON_US, "early");
    write_one_read("late.db", NOON_US + 2 * SECOND, "late");
    GBTAPE_OK("import", "t.db", "early.db", "late.db");
    ck_assert_str_eq(inspect_records("t.db"), "4 1 S A|\n6 3 S early\n8 5 S late\n");
}

TEST(a_gap_is_copied_and_is_a_finding)
{
    const struct record records[] = {{.time_us = SECOND, .kind = RECORD_GAP, .lost = 5},
                                     {.time_us = SECOND, .bytes = SPAN("after")}};

    write_tape("a.db", 0, records, COUNT_OF(records));
    expect_status(GBTAPE("import", "t.db", "a.db"), 1);
    ck_assert_str_eq(inspect_records("t.db"), "1 2 S <gap 5>\n1 2 S after\n");
}

TEST(a_tape_that_is_being_recorded_gives_what_it_has_so_far)
{
    struct error error;
    struct writer *const writer =
        writer_open("live.db", (struct writer_options){.is_live = true}, &error);

    assert_ok(writer, error);
    writer_append(writer, writer_begin(writer, &PLAYER),
                  &(struct record){.time_us = SECOND, .bytes = SPAN("so far")});
    assert_ok(writer_flush(writer, &error), error);
    GBTAPE_OK("import", "t.db", "live.db");
    assert_ok(writer_close(writer, &error), error);
    ck_assert_str_eq(inspect_records("t.db"), "1 1 S so far\n");
    ck_assert_str_eq(inspect_connection("t.db", 1).ending, ENDING_UNKNOWN);
}

TEST(a_tape_is_refused_as_its_own_input_by_any_name)
{
    write_one_read("t.db", 0, "once");
    const struct span before = read_file("t.db");
    ck_assert_int_eq(symlink("t.db", "link.db"), 0);

    const struct outcome by_link = expect_status(GBTAPE("import", "t.db", "link.db"), 2);
    assert_contains(by_link.err, "into itself");
    expect_status(SHELL("\"$0\" import t.db - <t.db"), 2);
    assert_same_bytes(read_file("t.db"), before);
}
