#include "lib/util/file.h"
#include "tests/support/story.h"

static void save_baseline(const char *tape, int batches)
{
    import_story(tape, batches, EVENTS({11, "DAM {Damage 9}"}));
    CHECK(0, tape, "--update", "--", TRICKY_BOT);
}

static const char *const habits[][2] = {{"slow", "threads"}, {"poll", "-"}};

TEST_EACH(a_bot_with_bad_habits_repeats_itself_beside_busy_processes, index, COUNT_OF(habits))
{
    struct process hogs[] = {START("sh", "-c", "while :; do :; done"),
                             START("sh", "-c", "while :; do :; done")};

    import_story("t.db", 15, NO_EVENTS);
    CHECK(0, "t.db", "--update", "--", TRICKY_BOT, habits[index][0], habits[index][1]);
    assert_contains(
        CHECK(0, "t.db", "--repeat", "10", "--", TRICKY_BOT, habits[index][0], habits[index][1]),
        "in 15 batches match the baseline");
    process_stop(&hogs[0], SIGKILL);
    process_stop(&hogs[1], SIGKILL);
}

/* On its real clock, this bot skips each batch that comes within 16 ms of the last. */
TEST_EACH(a_bot_on_its_real_clock_gets_time_between_batches, is_known_as_pogamut, 2)
{
    import_story("t.db", 20, NO_EVENTS);
    if (is_known_as_pogamut)
        CHECK(0, "t.db", "--update", "--no-clock", "--", TRICKY_BOT, "rests", "pogamut");
    else
        CHECK(0, "t.db", "--update", "--no-clock", "--settle", "20ms", "--", TRICKY_BOT, "rests");
    ck_assert_uint_eq(count_occurrences(read_file("t.db.1.baseline").data, "MOVE"), 20);
}

TEST(without_lockstep_a_bot_that_never_rests_plays_to_the_end)
{
    import_story("t.db", 3, NO_EVENTS);
    assert_contains(CHECK(1, "t.db", "--timeout", "0.5", "--", TRICKY_BOT, "busy"), "spins");
    CHECK(0, "t.db", "--update", "--no-lockstep", "--speed", "10", "--", TRICKY_BOT, "busy");
    assert_contains(read_file("t.db.1.baseline").data, "INIT {Name Tricky}");
}

TEST(the_first_difference_leads_and_its_replay_command_goes_there)
{
    save_baseline("t.db", 20);
    const char *const report = CHECK(1, "t.db", "--", TRICKY_BOT, "change=12", "extra=15");

    assert_contains(report,
                    "2 differences from the baseline, the first at game time 112.00 (batch 12)");
    assert_contains(report, "{Speed 1}\n                   ^^^^^^^^^^^^^^^^^^^^^^^^^^^^");
    assert_contains(report, "    DAM {Damage 9}\n    BEG {Time 112.00}\n");
    const char *const command = strstr(report, "gbtape replay ");
    const struct outcome replay =
        RUN("sh", "-c", format("%s/%.*s", build_path("."), (int)strcspn(command, "\n"), command));
    assert_contains(expect_status(replay, 0).err, "the tape ended at game time 112.00");
}

TEST(one_added_command_is_one_difference_and_can_be_ignored)
{
    save_baseline("t.db", 20);
    assert_contains(CHECK(1, "t.db", "--", TRICKY_BOT, "extra=2"), "1 difference from");
    CHECK(0, "t.db", "--ignore", "jump", "--", TRICKY_BOT, "extra=2");
    CHECK(0, "t.db", "--tolerance", "1", "--", TRICKY_BOT, "change=2");
}

TEST(repeating_tells_a_flaky_bot_from_a_changed_one)
{
    save_baseline("t.db", 12);
    const struct span before = read_file("t.db.1.baseline");

    assert_contains(CHECK(1, "t.db", "--repeat", "3", "--", TRICKY_BOT, "change=2"),
                    "it has changed");
    assert_contains(CHECK(1, "t.db", "--repeat", "3", "--update", "--", TRICKY_BOT, "flaky"),
                    "from itself");
    assert_contains(CHECK(1, "t.db", "--update", "--", TRICKY_BOT, "flaky"), "from itself");
    CHECK(1, "t.db", "--update", "--", TRICKY_BOT, "crash=2");
    const struct span after = read_file("t.db.1.baseline");
    assert_same_bytes(after, before);
}

TEST(a_bot_recorded_some_other_way_is_told_why_it_may_differ)
{
    import_story("t.db", 5, NO_EVENTS);
    const char *const report = CHECK(2, "t.db", "--", TRICKY_BOT);

    assert_contains(report, "UNCLEAR: t.db");
    assert_contains(report, "only 'capture -- BOT' records those");
    assert_contains(report, "--update");
}

TEST(a_baseline_is_plain_text_without_secrets_and_survives_an_editor)
{
    import_text("t.db", "0\t1\tS\tHELLO_BOT\n1\t1\tC\tREADY\n2\t1\tS\tPASSWORD\n3\t1\tS\tEHS\n");
    CHECK(0, "t.db", "--update", "--", TRICKY_BOT);
    ck_assert_str_eq(
        strstr(read_file("t.db.1.baseline").data, "0\t"),
        "0\t-\tREADY\n0\t-\tPASSWORD {Password *}\n0\t-\tINIT {Name Tricky} {Jmx *}\n");
    expect_status(RUN("sed", "-i", "1s/^/\xef\xbb\xbf/; s/\t/   /g; s/$/ \r/", "t.db.1.baseline"),
                  0);
    CHECK(0, "t.db", "--", TRICKY_BOT);
    expect_status(RUN("sh", "-c", "cp $0 crlf && tr -d '\\n' <crlf >$0", "t.db.1.baseline"), 0);
    CHECK(0, "t.db", "--", TRICKY_BOT);
    expect_status(RUN("sh", "-c", "iconv -f UTF-8 -t UTF-16LE crlf >$0", "t.db.1.baseline"), 0);
    CHECK(0, "t.db", "--", TRICKY_BOT);
    ck_assert_int_eq(rename("crlf", "t.db.1.baseline"), 0);
    expect_status(RUN("sed", "-i", "7s/^/<<<<<<< /", "t.db.1.baseline"), 0);
    assert_contains(expect_status(GBTAPE("check", "t.db", "--", TRICKY_BOT), 2).err,
                    "t.db.1.baseline:7: '<<<<<<<' is no batch number");
}

TEST(a_baseline_knows_its_connection_and_a_new_import_keeps_that)
{
    save_baseline("t.db", 12);
    ck_assert_int_eq(unlink("t.db"), 0);
    GBTAPE_OK("import", "t.db", "imported.tsv");
    CHECK(0, "t.db", "--", TRICKY_BOT);
    ck_assert_int_eq(unlink("t.db"), 0);
    import_story("t.db", 13, NO_EVENTS);
    assert_contains(expect_status(GBTAPE("check", "t.db", "--", TRICKY_BOT), 2).err,
                    "belongs to another recording");
}

TEST(many_tapes_run_in_shards_and_give_junit)
{
    save_baseline("a<&>.db", 12);
    import_story("b.db", 3, NO_EVENTS);
    save_baseline("b.db", 4);
    assert_contains(
        CHECK(1, "a<&>.db", "b.db", "-j", "3", "--junit", "r.xml", "--", TRICKY_BOT, "change=9"),
        "3 connections: 2 passed, 1 failed");
    const char *const xml = read_file("r.xml").data;
    assert_contains(xml, "tests=\"3\" failures=\"1\" errors=\"0\"");
    assert_contains(xml, "classname=\"a&#60;&#38;&#62;.db\" name=\"connection 1 (Tricky)\"");
    ck_assert_uint_eq(count_occurrences(xml, "<failure message=\"1 difference"), 1);

    const char *const shard = CHECK(0, "a<&>.db", "b.db", "--shard", "2/2", "--", TRICKY_BOT);
    assert_contains(shard, "ok: b.db connection 1");
    assert_contains(shard, "1 connection: 1 passed");
}

TEST(a_bot_that_cannot_run_beside_itself_passes_on_many_tapes)
{
    save_baseline("a.db", 200);
    save_baseline("b.db", 200);
    write_file("lock", SPAN(""));
    assert_contains(
        CHECK(0, "a.db", "b.db", "--real-files", "--", "flock", "--nonblock", "lock", TRICKY_BOT),
        "2 connections: 2 passed");
}

TEST(a_baseline_brings_its_seed)
{
    import_story("t.db", 3, NO_EVENTS);
    CHECK(0, "t.db", "--update", "--seed", "5", "--", TRICKY_BOT);
    CHECK(0, "t.db", "--", TRICKY_BOT);
    assert_contains(CHECK(1, "t.db", "--seed", "6", "--", TRICKY_BOT), "are for seed 5, not 6");
}

TEST(a_bot_that_has_lost_its_carriage_returns_fails)
{
    const char *const script = "exec 3<>/dev/tcp/{host}/{port}; printf \"READY$0\" >&3; cat <&3";

    import_text("t.db", "0\t1\tS\tHELLO_BOT\n1\t1\tC\tREADY\n2\t1\tS\tEHS\n");
    CHECK(0, "t.db", "--", "bash", "-c", script, "\r\n");
    assert_contains(CHECK(1, "t.db", "--", "bash", "-c", script, "\n"), "bare LF");
}
