/* `stats --follow`: which match it shows, and that reading bit by bit changes no figure. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/tape/read/merge.h"
#include "lib/tape/write/writer.h"
#include "lib/util/clock.h"
#include "tests/analyze/script.h"

/* An imported tape has no date of its own, so its file's counts. It appears all at once. */
static void add_round(const char *tape, const char *name, const char *date)
{
    play_to("draft", format("0 1 + %s\n1 1 @ %s 0,0,0\n2 1 S FIN\n", name, name));
    expect_status(RUN("touch", "--date", date, "draft"), 0);
    ck_assert_int_eq(rename("draft", tape), 0);
}

static const char *const older_and_newer[][2] = {{"cup.db", "cup-2.db"}, {"cup9.db", "cup10.db"}};

TEST_EACH(the_newest_match_is_shown_whatever_its_tape_is_called, i, COUNT_OF(older_and_newer))
{
    add_round(older_and_newer[i][0], "Older", "2020-01-01");
    add_round(older_and_newer[i][1], "Newer", "2020-01-02");
    struct process stats = START_GBTAPE("stats", "cup*.db", "--follow");

    process_await_out(&stats, "Match ");
    const char *const board = expect_status(process_stop(&stats, SIGINT), 0).out;
    assert_contains(board, "Newer");
    assert_lacks(board, "Older");
}

TEST(tapes_come_and_go)
{
    struct process stats = START_GBTAPE("stats", "*.db", "--follow");

    process_await_out(&stats, "Waiting for a match");
    add_round("b.db", "First", "2020-01-01");
    process_await_out(&stats, "First");
    write_file("half-copied.db", span_head(read_file("b.db"), 200));
    process_await_err(&stats, "it is left out until it changes");
    add_round("a.db", "Second", "2020-01-02");
    process_await_out(&stats, "Second");
    add_round("a.db", "Replacement", "2020-01-03");
    process_await_out(&stats, "Replacement");
    ck_assert_int_eq(unlink("a.db"), 0);
    process_await_out(&stats, "First");
    add_round("half-copied.db", "Whole", "2020-01-04");
    process_await_out(&stats, "Whole");
    ck_assert_int_eq(unlink("b.db") | unlink("half-copied.db"), 0);
    process_await_out(&stats, "Waiting for a match");
    expect_status(process_stop(&stats, SIGINT), 0);
}

enum { BOTS = 4, PARTS = 4, SECONDS_OF_A_PART = 75 };

/* Copies whole.db to live.db as a recorder would write it. */
struct recording {
    struct tape *whole;
    struct merge *merge;
    struct writer *writer;
    struct track *tracks[BOTS];
};

static struct recording begin_recording(void)
{
    struct error error;
    struct recording recording = {.whole = tape_open("whole.db", &error)};

    assert_ok(recording.whole, error);
    recording.merge = merge_open(recording.whole, &(struct selection){0});
    recording.writer = writer_open("live.db", (struct writer_options){.is_live = true}, &error);
    assert_ok(recording.writer, error);
    for (size_t i = 0; i < BOTS; i++)
        recording.tracks[i] = writer_begin(recording.writer, &(struct connection){0});
    return recording;
}

static void record_until(struct recording *recording, int64_t time_us)
{
    struct error error;

    for (struct merge_item item; merge_next(recording->merge, &item);) {
        writer_append(recording->writer, recording->tracks[item.index], &item.record);
        if (item.record.time_us >= time_us)
            break;
    }
    assert_ok(writer_flush(recording->writer, &error), error);
}

static const char *last_board(const char *output)
{
    const char *board = strstr(output, "Match 1");

    for (const char *next = board; next != NULL; next = strstr(next + 1, "Match 1"))
        board = next;
    return board;
}

TEST_EACH(a_match_that_is_read_bit_by_bit_ends_with_the_same_figures, seed, 3)
{
    struct error error;

    expect_status(RUN(build_path("arena"), "--transcript", "m.tsv", "--bots", format("%d", BOTS),
                      "--natives", format("%d", seed), "--seed", format("%d", seed), "--seconds",
                      format("%d", PARTS * SECONDS_OF_A_PART)),
                  0);
    GBTAPE_OK("import", "whole.db", "m.tsv");
    struct recording recording = begin_recording();

    record_until(&recording, 0);
    struct process stats = START_GBTAPE("stats", "live.db", "--follow");

    for (int part = 1; part < PARTS; part++) {
        record_until(&recording, SECOND * part * SECONDS_OF_A_PART);
        process_await_out(&stats, " killed ");
        process_await_out(&stats, "Match 1");
    }
    record_until(&recording, NEVER);
    assert_ok(writer_close(recording.writer, &error), error);
    merge_close(recording.merge);
    tape_close(recording.whole);

    const char *const followed = expect_status(process_wait(&stats), 0).out;
    const char *const at_once = GBTAPE_OK("stats", "live.db", "--follow");

    ck_assert_str_eq(last_board(followed), last_board(at_once));
    ck_assert_uint_gt(count_occurrences(at_once, " killed "), 20);
    ck_assert_uint_eq(count_occurrences(followed, " killed "),
                      count_occurrences(at_once, " killed "));
}
