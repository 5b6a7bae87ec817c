#include <unistd.h>

#include "lib/util/file.h"
#include "tests/analyze/script.h"
#include "tests/report/tapes.h"

#define SHORT_MATCH "0 1 + A\n0 1 @ A 0,0,0\n1 1 @ A 90,0,0\n1.1 1 S DIE\n"

TEST(the_same_tape_gives_the_same_bytes_in_a_file_and_on_standard_output)
{
    play(SHORT_MATCH);
    const struct outcome written = expect_status(GBTAPE("report", TAPE, "-o", "r.html"), 0);
    const struct outcome printed = expect_status(GBTAPE("report", TAPE, "--output", "-"), 0);

    assert_contains(written.err, "wrote r.html");
    assert_contains(printed.out, "default-src 'none'");
    assert_same_bytes(outcome_bytes(printed), read_file("r.html"));
}

TEST_EACH(a_tape_is_never_overwritten, index, 3)
{
    static const char *const outputs[] = {TAPE, "other.tape", "link.html"};

    play(SHORT_MATCH);
    play_to("other.tape", SHORT_MATCH);
    ck_assert_int_eq(symlink(TAPE, "link.html"), 0);
    const struct span before = read_file(outputs[index]);
    const struct outcome outcome = expect_status(GBTAPE("report", TAPE, "-o", outputs[index]), 2);

    assert_contains(outcome.err, "is a tape, and will not be overwritten");
    assert_same_bytes(read_file(outputs[index]), before);
}

TEST(a_failure_names_its_cause_and_leaves_the_old_report)
{
    play(SHORT_MATCH);
    write_file("r.html", SPAN("old"));
    const struct outcome unnamed = expect_status(GBTAPE("report", TAPE), 2);
    const struct outcome missing = expect_status(GBTAPE("report", TAPE, "no", "-o", "r.html"), 2);
    const struct outcome nowhere = expect_status(GBTAPE("report", TAPE, "-o", "no/r.html"), 2);

    assert_contains(unnamed.err, "-o report.html");
    assert_contains(missing.err, "No such file");
    assert_contains(nowhere.err, "cannot write no/r.html");
    ck_assert_str_eq(read_file("r.html").data, "old");
}

TEST(a_gap_is_told_once_and_is_a_finding)
{
    write_tape_with_gap(TAPE);
    const struct outcome outcome = expect_status(GBTAPE("report", TAPE, "-o", "r.html"), 1);

    ck_assert_uint_eq(count_occurrences(outcome.err, "77 bytes from the server are missing"), 1);
    ck_assert(file_exists("r.html"));
}

TEST(eight_bots_and_ten_minutes_take_less_than_three_megabytes)
{
    simulate_match(TAPE, "8", "600");
    GBTAPE_OK("report", TAPE, "-o", "r.html");
    ck_assert_uint_lt(read_file("r.html").size, 3000000);
}
