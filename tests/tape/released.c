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

TEST(a_bot_that_sleeps_and_forks_passes_what_release_1_recorded_and_saved)
{
    const char *const bot = build_path("tests/programs/release_1_bot");
    const char *const live = released("version-1-live.db");
    const char *const imported = released("version-1-imported.db");

    assert_contains(GBTAPE_OK("check", live, "--", bot), "match the tape");
    released("version-1-live.db.1.baseline");
    assert_contains(GBTAPE_OK("check", live, "--", bot), "match the baseline");
    released("version-1-imported.db.1.baseline");
    assert_contains(GBTAPE_OK("check", imported, "--", bot), "match the baseline");
}
