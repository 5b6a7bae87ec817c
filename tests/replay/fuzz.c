/* Bugs that no tape shows, found on its variations. */
#include <glob.h>
#include <signal.h>

#include "tests/support/arena.h"

#define FRAGILE_BOT build_path("tests/programs/fragile_bot")
#define FUZZ(runs, ...) GBTAPE("fuzz", "t.db", "--out", "found", "--runs", runs, __VA_ARGS__)

static void import_quiet_match(void)
{
    struct buffer text = {0};

    buffer_printf(&text, "0\t1\tS\tHELLO_BOT\n0.1\t1\tC\tREADY\n0.2\t1\tS\tSHS\n"
                         "0.2\t1\tS\tNFO {Level Level} {GamePaused False}\n0.2\t1\tS\tEHS\n"
                         "0.3\t1\tC\tINIT {Name Fragile}\n0.4\t1\tS\tINITED {BotId Level.Me}\n"
                         "0.4\t1\tS\tSPW\n");
    for (int n = 1; n <= 20; n++) {
        buffer_printf(&text,
                      "%d\t1\tS\tBEG {Time %d}\n"
                      "%d\t1\tS\tSLF {BotId Level.Me} {Name Fragile} {Health 90} {PrimaryAmmo 9}\n"
                      "%d\t1\tS\tPLR {Id Level.Foe} {Name Foe}\n%d\t1\tS\tEND {Time %d}\n",
                      n, n, n, n, n, n);
        if (n % 5 == 1)
            buffer_printf(&text,
                          "%d.1\t1\tC\tGETPATH {Id P%d} {Location 0,0,0}\n"
                          "%d.2\t1\tS\tSPTH {MessageId P%d}\n"
                          "%d.2\t1\tS\tIPTH {RouteId A}\n%d.2\t1\tS\tEPTH\n",
                          n, n, n, n, n, n);
    }
    import_text("t.db", keep(&text).data);
}

static const char *only_tape_found(void)
{
    glob_t found;

    ck_assert_int_eq(glob("found/*", 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    const char *const path = format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

static const char *const bugs[][2] = {
    {"instigator", "fails when DAM has no Instigator: the bot crashed"},
    {"killer", "fails when KIL's Killer is None:"},
    {"leaver", "fails when an enemy in view leaves:"},
    {"pause", "fails when the game pauses:"},
    {"restart", "fails when the game restarts:"},
    {"name", "fails when a name has braces:"},
    {"ammo", "fails when the weapon runs out of ammo:"},
    {"split", "fails when reads are split:"},
    {"burst", "fails when several batches come at once after a stall:"},
    {"drop", "fails when the connection drops:"},
    {"seed", "fails when the seed is "},
    {"path", "fails when "},
    {"second-death", ", and the "},
};

TEST_EACH(a_planted_bug_is_found_explained_and_saved, index, COUNT_OF(bugs))
{
    import_quiet_match();
    GBTAPE_OK("replay", "t.db", "--", FRAGILE_BOT, bugs[index][0]);
    const char *const report = expect_status(FUZZ("80", "--", FRAGILE_BOT, bugs[index][0]), 1).out;
    assert_contains(report, bugs[index][1]);
    assert_contains(report, " 1 distinct failure\n");
    const char *const tape = only_tape_found();
    assert_contains(expect_status(GBTAPE("replay", tape, "--", FRAGILE_BOT, bugs[index][0]), 1).err,
                    format("planted: %s", bugs[index][0]));
    GBTAPE_OK("replay", tape, "--", FRAGILE_BOT);
    ck_assert_uint_le(count_occurrences(GBTAPE_OK("cat", tape), "BEG"), 4);
}

TEST(every_variation_is_one_that_the_server_could_send)
{
    import_quiet_match();
    assert_contains(expect_status(FUZZ("300", "--", FRAGILE_BOT, "strict"), 0).out, "300 runs");
}

TEST(the_sample_bot_survives_a_thousand_runs)
{
    expect_status(RECORD("--", build_path("sample-bot")), 0);
    assert_contains(expect_status(FUZZ("1000", "--", build_path("sample-bot")), 0).out,
                    "1000 runs");
}

TEST(failures_are_told_apart_and_a_seed_repeats_on_any_number_of_cores)
{
    import_quiet_match();
    const char *const report =
        FUZZ("70", "-j1", "--shrink-time=0", "--", FRAGILE_BOT, "pause", "ammo", "seed").out;
    assert_contains(report, "3 distinct failures");
    ck_assert_str_eq(FUZZ("70", "-j5", "--shrink-time=0", "--junit", "r.xml", "--", FRAGILE_BOT,
                          "pause", "ammo", "seed")
                         .out,
                     report);
    assert_contains(read_file("r.xml").data, "tests=\"3\" failures=\"3\"");
}

TEST(ctrl_c_keeps_what_was_found)
{
    import_quiet_match();
    struct process fuzz =
        START_GBTAPE("fuzz", "t.db", "--out", "found", "--time", "1h", "--", FRAGILE_BOT, "pause");
    process_await_err(&fuzz, "found found/");
    assert_contains(expect_status(process_stop(&fuzz, SIGINT), 1).out, "stopped early");
    expect_status(GBTAPE("replay", only_tape_found(), "--", FRAGILE_BOT, "pause"), 1);
}

TEST(a_bot_that_cannot_play_the_tape_is_no_finding)
{
    import_quiet_match();
    assert_contains(expect_status(FUZZ("5", "--", "true"), 2).err, "the bot never connected");
}
