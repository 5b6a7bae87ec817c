#include "tests/import/inspect.h"

static const char *import_log(struct span log)
{
    write_file("nc.log", log);
    GBTAPE_OK("import", "t.db", "nc.log");
    return inspect_records("t.db");
}

TEST(answers_and_batches_start_reads_and_batches_set_the_time)
{
    ck_assert_str_eq(
        import_log(SPAN("HELLO_BOT\r\nPASSWORD {BlockedByIP x}\r\nPASSWDOK\r\nSHS\r\n"
                        "NFO {Level A}\r\nEHS\r\nCONFCH\r\nSPW\r\nBEG {Time 80.5}\r\nEND\r\nDIE\r\n"
                        "BEG {Time 80.75}\r\nEND\r\nBEG {Time 83}\r\n")),
        "0 1 S HELLO_BOT|\n"
        "0.001 1 S PASSWORD {BlockedByIP x}|\n"
        "0.002 1 S PASSWDOK|SHS|NFO {Level A}|EHS|\n"
        "0.003 1 S CONFCH|SPW|\n"
        "0.004 1 S BEG {Time 80.5}|END|DIE|\n"
        "0.254 1 S BEG {Time 80.75}|END|\n"
        "2.504 1 S BEG {Time 83}|\n");
    ck_assert_str_eq(inspect_connection("t.db", 1).ending, ENDING_UNKNOWN);
}

TEST(time_goes_on_when_the_games_clock_starts_again_or_is_garbage)
{
    ck_assert_str_eq(import_log(SPAN("BEG {Time 600}\r\nBEG {Time 1}\r\nBEG {Time 1e300}\r\n"
                                     "BEG {Time 2}\r\n")),
                     "0 1 S BEG {Time 600}|\n0.25 1 S BEG {Time 1}|\n"
                     "0.251 1 S BEG {Time 1e300}|\n1.25 1 S BEG {Time 2}|\n");
}

TEST(usarsim_is_timed_by_the_latest_time_so_far)
{
    ck_assert_str_eq(import_log(SPAN("NFO {Level A}\r\nSEN {Type GPS}\r\nSTA {Time 50}\r\n"
                                     "SEN {Time 50.2}\r\nSEN {Time 50}\r\nSTA {Time 50.4}\r\n")),
                     "0 1 S NFO {Level A}|\n0.001 1 S SEN {Type GPS}|\n0.002 1 S STA {Time 50}|\n"
                     "0.202 1 S SEN {Time 50.2}|SEN {Time 50}|\n0.402 1 S STA {Time 50.4}|\n");
}

TEST(every_byte_is_kept)
{
    const struct span log = SPAN("HELLO_BOT\r\n\r\nbare\nlone\rCR\r\r\n\0\xff\\x\t\r\nBEG {Ti");

    import_log(log);
    assert_same_bytes(inspect_stream("t.db", 1, SIDE_SERVER), log);
}

TEST(a_log_that_starts_in_the_middle_of_a_line_is_recognized)
{
    assert_contains(import_log(SPAN("0.00} {Team 1}\r\nEND {Time 3}\r\n")), "0.00} {Team 1}|END");
}

TEST(stripped_crs_are_put_back_unless_that_is_unwanted)
{
    ck_assert_str_eq(import_log(SPAN("HELLO_BOT\nSHS\n")), "0 1 S HELLO_BOT|\n0.001 1 S SHS|\n");
    GBTAPE_OK("import", "exact.db", "nc.log", "--keep-line-ends");
    assert_same_bytes(inspect_stream("exact.db", 1, SIDE_SERVER), SPAN("HELLO_BOT\nSHS\n"));
}

TEST(stripped_lfs_are_put_back_too)
{
    ck_assert_str_eq(import_log(SPAN("HELLO_BOT\rSHS\r")), "0 1 S HELLO_BOT|\n0.001 1 S SHS|\n");
}

TEST(what_powershell_saved_loses_its_byte_order_mark_and_utf16)
{
    ck_assert_str_eq(import_log(SPAN("\xff\xfeN\0F\0O\0 \0{\0A\0 \0\xe9\0}\0\r\0\n\0")),
                     "0 1 S NFO {A \xc3\xa9}|\n");
}

TEST(a_log_of_commands_is_the_clients_and_keeps_its_bare_lfs)
{
    ck_assert_str_eq(import_log(SPAN("READY\nPASSWORD {Password abc}\nINIT {Name A}\n")),
                     "0 1 C READY\\x0a\n0.001 1 C PASSWORD {Password ***}\\x0a\n"
                     "0.002 1 C INIT {Name A}\\x0a\n");
}

TEST(a_password_that_was_typed_into_a_logged_terminal_is_masked)
{
    import_log(SPAN("HELLO_BOT\r\nPASSWORD {BlockedByIP x}\r\nPASSWORD {Password abc}\r\n"));
    assert_same_bytes(inspect_stream("t.db", 1, SIDE_SERVER),
                      SPAN("HELLO_BOT\r\nPASSWORD {BlockedByIP x}\r\nPASSWORD {Password ***}\r\n"));
}

static const char *const OTHER_FILES[] = {
    "0.1 1 S HELLO_BOT\n0.2 1 S NFO {Level A}\n",
    "0.1,1,S,HELLO_BOT\n",
    "HELLO_BOT\n0.2\t1\tC\tREADY\n",
    "12:00:01 BEG {Time 1}\n12:00:01 END {Time 1}\n",
    "BEGIN\nEND\n",
    "# Notes\nA batch starts with\nBEG {Time 1}\nand so on.\n",
    "\177ELF\x02\x01\x01",
};

TEST_EACH(nothing_else_is_taken_for_a_raw_log, i, COUNT_OF(OTHER_FILES))
{
    write_file("other", span_of(OTHER_FILES[i]));
    const struct outcome outcome = expect_status(GBTAPE("import", "t.db", "other"), 2);
    assert_contains(outcome.err, "other: row 1: expected four fields");
}

TEST(the_format_can_be_forced)
{
    write_file("nc.log", SPAN("welcome\r\n"));
    GBTAPE_OK("import", "t.db", "nc.log", "--format", "raw");
    ck_assert_str_eq(inspect_records("t.db"), "0 1 S welcome|\n");
}
