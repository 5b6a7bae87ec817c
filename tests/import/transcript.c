#include "lib/util/file.h"
#include "tests/import/inspect.h"

static const char MATCH[] = "0.000297\t2\tS\tHELLO_BOT\n"
                            "0.000684\t1\tS\tHELLO_OBSERVER\n"
                            "0.010311\t2\tC\tINIT {Name Zo\xc3\xab \\x5c\\x09\\x00}\n"
                            "0.010311\t2\tC\t\n"
                            "1767225600.000001\t1\tS\tFIN\n";

TEST(cat_gives_a_transcript_back_with_its_times_and_numbers)
{
    import_text("t.db", MATCH);
    ck_assert_str_eq(GBTAPE_OK("cat", "t.db"), MATCH);
}

TEST(connections_with_other_numbers_are_renumbered_in_their_order)
{
    import_text("t.db", "1\t900\tS\tA\n2\t7\tS\tB\n");
    ck_assert_str_eq(inspect_records("t.db"), "1 2 S A|\n2 1 S B|\n");
}

TEST(only_the_other_direction_divides_rows_of_one_time)
{
    import_text("t.db", "1\t1\tS\tA\n1\t2\tC\tX\n1\t1\tS\tB\n1\t1\tC\tC\n1\t1\tS\tD\n2\t1\tS\tE\n");
    ck_assert_str_eq(inspect_records("t.db"),
                     "1 1 S A|B|\n1 2 C X|\n1 1 C C|\n1 1 S D|\n2 1 S E|\n");
}

TEST(a_connection_runs_from_its_first_row_to_its_last_and_has_no_known_end)
{
    import_text("t.db", "1\t2\tS\tA\n2\t1\tS\tB\n3\t1\tS\tC\n4\t2\tS\tD\n");
    const struct connection connection = inspect_connection("t.db", 1);
    ck_assert_int_eq(connection.start_us, 2000000);
    ck_assert_int_eq(connection.end_us, 3000000);
    ck_assert_str_eq(connection.ending, ENDING_UNKNOWN);
}

TEST(connections_may_be_listed_one_after_the_other)
{
    import_text("t.db", "1\t1\tS\tA\n3\t1\tS\tC\n2\t2\tS\tB\n");
    ck_assert_str_eq(inspect_records("t.db"), "1 1 S A|\n2 2 S B|\n3 1 S C|\n");
}

TEST(a_later_input_goes_after_the_end_of_the_tape)
{
    write_file("a.tsv", SPAN("0.5\t1\tS\tA\n"));
    GBTAPE_OK("import", "t.db", "a.tsv", "a.tsv");
    GBTAPE_OK("import", "t.db", "a.tsv");
    ck_assert_str_eq(inspect_records("t.db"), "0.5 1 S A|\n2 2 S A|\n3.5 3 S A|\n");
}

static const char *const SAVED_FORMS[] = {
    "\357\273\2770.5\t1\tS\tA\n1\t1\tC\tB\n",
    "0.5\t1\tS\tA\r\n1\t1\tC\tB\r\n",
    "0.5\t1\tS\tA\r\r\n1\t1\tC\tB\r\r\n",
    "0.5\t1\tS\tA\r1\t1\tC\tB\r",
    "\n0.5\t1\tS\tA\r1\t1\tC\tB\r\n",
    "0.5\t1\tS\tA\n1\t1\tC\tB",
    "\n \r\n0.5\t1\tS\tA\n\t\t\t\n1\t1\tC\tB\n\n",
    "0.5\t1\tS\tA\t\t\n1\t1\tC\tB\t\t\n",
    "\"0.5\"\t\"1\"\t\"S\"\t\"A\"\n1\t1\t\"C\"\t\"B\"\n",
    " 5e-1 \t 01\ts\tA\n0.9999999\t1\tc \tB\n",
};

TEST_EACH(a_transcript_reads_alike_however_it_was_saved, i, COUNT_OF(SAVED_FORMS))
{
    import_text("t.db", SAVED_FORMS[i]);
    ck_assert_str_eq(inspect_records("t.db"), "0.5 1 S A|\n1 1 C B|\n");
}

TEST(a_spreadsheets_quoting_is_undone_but_a_lines_own_quotes_survive_cat)
{
    import_text("t.db", "1\t1\tC\t\"SAY \"\"hi\"\"\"\n2\t1\tC\t\"hi\"\n3\t1\tC\t\\x22a\"\"b\"\n");
    import_text("again.db", GBTAPE_OK("cat", "t.db"));
    ck_assert_str_eq(inspect_records("again.db"),
                     "1 1 C SAY \"hi\"|\n2 1 C \"hi\"|\n3 1 C \"a\"\"b\"|\n");
}

static const struct {
    const char *row;
    const char *cause;
} BAD_ROWS[] = {
    {"2\t1\tS", "expected four fields"},
    {"2 1 S BEG {Time 1}", "expected four fields"},
    {"2,5\t1\tS\tA", "SECONDS is '2,5'"},
    {"nan\t1\tS\tA", "SECONDS is 'nan'"},
    {"-0.5\t1\tS\tA", "SECONDS is -0.5, which is negative"},
    {"1e30\t1\tS\tA", "SECONDS is 1e30, which is too large"},
    {"2\t0\tS\tA", "CONNECTION is '0'"},
    {"2\t1\tX\tA", "the direction is 'X'"},
    {"2\t1\tS\tA\tB", "more than four fields"},
    {"2\t1\tS\tC:\\maps", "a backslash starts no"},
    {"0.5\t1\tC\tA", "time goes backwards on connection 1"},
};

TEST_EACH(a_bad_row_is_named_and_leaves_the_tape_as_it_was, i, COUNT_OF(BAD_ROWS))
{
    import_text("t.db", MATCH);
    const struct span before = read_file("t.db");
    write_file("good.tsv", span_of(MATCH));
    write_file("bad.tsv", span_of(format("1\t1\tS\tA\n\n%s\n", BAD_ROWS[i].row)));

    const struct outcome outcome =
        expect_status(GBTAPE("import", "t.db", "good.tsv", "bad.tsv"), 2);
    assert_contains(outcome.err, format("bad.tsv: row 3: %s", BAD_ROWS[i].cause));
    assert_same_bytes(read_file("t.db"), before);
}

TEST(a_failed_import_leaves_no_new_tape)
{
    write_file("bad.tsv", SPAN("1\t1\tS\tA\n?\n"));
    expect_status(GBTAPE("import", "t.db", "bad.tsv"), 2);
    ck_assert(!file_exists("t.db"));
}

TEST(a_row_of_megabytes_survives)
{
    const char *const line = format("%03000000d", 7);

    import_text("t.db", format("1\t1\tS\t%s\n", line));
    assert_same_bytes(inspect_stream("t.db", 1, SIDE_SERVER), span_of(format("%s\r\n", line)));
}

TEST(passwords_are_masked_unless_they_are_to_be_kept)
{
    write_file("a.tsv", SPAN("1\t1\tC\tPASSWORD {Password abc}\n"));
    GBTAPE_OK("import", "masked.db", "a.tsv");
    GBTAPE_OK("import", "kept.db", "a.tsv", "--keep-passwords");
    ck_assert_str_eq(inspect_records("masked.db"), "1 1 C PASSWORD {Password ***}|\n");
    ck_assert_str_eq(inspect_records("kept.db"), "1 1 C PASSWORD {Password abc}|\n");
}
