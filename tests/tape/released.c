/* Files that a release wrote must open whole in every later one. Never rewrite them. */
#include "tests/support/story.h"

/* A copy, since reading an unclosed tape makes files beside it. */
static const char *released(const char *name)
{
    write_file(name, read_file(source_path(format("tests/tape/released/%s", name))));
    return name;
}

static void assert_prints(struct outcome outcome, const char *expected_file)
{
    assert_same_bytes(outcome_bytes(outcome), read_file(released(expected_file)));
}

TEST(a_tape_of_version_1_opens_whole)
{
    const char *const tape = released("version-1.db");

    GBTAPE_OK("verify", tape);
    assert_prints(expect_status(GBTAPE("cat", tape), 0), "version-1.tsv");
    const char *const info = GBTAPE_OK("info", tape);
    assert_contains(info, "Tricky");
    assert_contains(info, "reset by the server");
    import_text(tape, "0\t1\tS\tMORE\n");
    assert_contains(GBTAPE_OK("verify", tape), "4 connections");
}

TEST(an_unclosed_tape_of_version_1_gives_its_journal)
{
    assert_prints(expect_status(GBTAPE("cat", released("version-1-unclosed.db")), 0),
                  "version-1-unclosed.tsv");
}

TEST(a_bot_gets_the_clock_and_seed_that_version_1_gave_it)
{
    const char *const tape = released("version-1.db");

    assert_contains(GBTAPE_OK("check", tape, "--", TRICKY_BOT), "match the tape");
    released("version-1.db.1.baseline");
    assert_contains(GBTAPE_OK("check", tape, "--", TRICKY_BOT), "match the baseline");
}

TEST(a_run_of_version_2_opens_whole_and_its_bot_passes_the_tape_and_the_baselines)
{
    const char *const tape = released("version-2.db");

    GBTAPE_OK("verify", tape);
    assert_prints(expect_status(GBTAPE("cat", tape, "--output"), 0), "version-2.tsv");
    const char *const script = "echo starting; $0 slow threads & $0 poll; wait";
    assert_contains(GBTAPE_OK("check", tape, "--", "sh", "-c", script, TRICKY_BOT),
                    "match the tape");
    released("version-2.db.1.baseline");
    released("version-2.db.2.baseline");
    assert_contains(GBTAPE_OK("check", tape, "--", "sh", "-c", script, TRICKY_BOT),
                    "match the baseline");
}

/* The bot of its first run keeps a file. That of its second had a thread that never rested. */
static const char version_3_script[] = "echo \"knew $(cat state.txt)\"; echo 2 >state.txt; "
                                       "echo played >bot.log; exec $0 slow threads";
#define VERSION_3_BOT "sh", "-c", version_3_script, TRICKY_BOT

TEST(a_tape_of_version_3_opens_whole_with_all_that_its_runs_store)
{
    const char *const tape = released("version-3.db");

    GBTAPE_OK("verify", tape);
    assert_prints(expect_status(GBTAPE("cat", tape, "--output"), 0), "version-3.tsv");
    const char *const info = GBTAPE_OK("info", tape);
    assert_contains(info, "It changed state.txt, whose earlier 2 B are stored");
    assert_contains(info, "It created bot.log");
    assert_contains(info, "on: a thread thought for longer than the match could wait");
}

TEST_EACH(a_run_of_version_3_repeats_with_its_files_and_its_pattern, has_baseline, 2)
{
    const char *const tape = released("version-3.db");

    if (has_baseline)
        released("version-3.db.1.baseline");
    assert_contains(GBTAPE_OK("replay", tape, "--", VERSION_3_BOT), "knew 1\n");
    assert_contains(CHECK(0, tape, "--connection", "1", "--", VERSION_3_BOT),
                    has_baseline ? "match the baseline" : "match the tape");
    assert_contains(
        CHECK(1, tape, "--connection", "1", "--", "sh", "-c", "echo boom; exec $0", TRICKY_BOT),
        "matches the pattern");
}

TEST_EACH(a_failure_against_what_release_1_saved_says_to_update_once, index, 3)
{
    const char *const tape = released(index < 2 ? "version-1-live.db" : "version-1-imported.db");

    if (index > 0)
        released(format("%s.1.baseline", tape));
    const char *const report = expect_status(GBTAPE("check", tape, "--", TRICKY_BOT), 1).out;
    assert_contains(
        report, format("Release 1 saved the %s, and the clock", index > 0 ? "baseline" : "tape"));
    assert_contains(report, "--update once");
    GBTAPE_OK("check", tape, "--update", "--", TRICKY_BOT);
    GBTAPE_OK("check", tape, "--", TRICKY_BOT);
    assert_lacks(expect_status(GBTAPE("check", tape, "--", TRICKY_BOT, "extra=2"), 1).out,
                 "Release 1");
}
