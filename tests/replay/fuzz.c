/* Bugs that no tape shows, found on its variations. */
#include <glob.h>
#include <signal.h>

#include "lib/util/file.h"
#include "tests/support/arena.h"
#include "tests/support/peer.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

#define FRAGILE_BOT build_path("tests/programs/fragile_bot")
#define FUZZ(runs, ...) GBTAPE("fuzz", "t.db", "--out", "found", "--runs", runs, __VA_ARGS__)
#define NO_GRAPH "HELLO_BOT\nSHS\nNFO {Level Level} {GamePaused False}\nEHS\n"

static void import_with_map(void)
{
    import_quiet_match("t.db", storeys_handshake(DEATHMATCH));
}

static const char *only_tape(const char *pattern)
{
    glob_t found;

    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    const char *const path = format("%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}

/* Runs the command that follows "To see it again". */
static struct outcome see_again(const char *report)
{
    const char *const command = strstr(report, "    gbtape replay ");

    ck_assert_ptr_nonnull(command);
    return RUN("sh", "-c",
               format("%s/%.*s", build_path("."), (int)strcspn(command + 4, "\n"), command + 4));
}

/* The last few need no world. */
enum { BUGS_WITHOUT_WORLD = 7 };
static const char *const bugs[][2] = {
    {"instigator", "fails "},
    {"killer", "fails when KIL's Killer is None:"},
    {"leaver", "fails when an enemy in view leaves:"},
    {"pause", "fails when the game pauses:"},
    {"restart", "fails when the game restarts:"},
    {"second-death", "fails "},
    {"name", "fails when a name has braces:"},
    {"ammo", "fails when the weapon runs out of ammo:"},
    {"split", "fails when reads are split:"},
    {"burst", "fails when several batches come at once after a stall:"},
    {"drop", "fails when the connection drops:"},
    {"seed", "fails when the seed is "},
    {"path", "fails "},
};

static void expect_to_find(const char *const bug[2])
{
    GBTAPE_OK("replay", "t.db", "--", FRAGILE_BOT, bug[0]);
    const char *const report = expect_status(FUZZ("50", "--", FRAGILE_BOT, bug[0]), 1).out;
    assert_contains(report, bug[1]);
    assert_contains(report, " 1 distinct failure\n");
    assert_contains(expect_status(see_again(report), 1).err, format("planted: %s", bug[0]));

    const char *const tape = only_tape("found/*.db");
    const char *const whole = only_tape("found/whole/*.db");
    ck_assert_uint_le(count_occurrences(GBTAPE_OK("cat", tape), "BEG"), 4);
    assert_contains(expect_status(GBTAPE("check", whole, "--", FRAGILE_BOT, bug[0]), 1).out,
                    format("planted: %s", bug[0]));
    /* The mended bot is asked only not to fail. */
    ck_assert_uint_eq(count_occurrences(GBTAPE_OK("check", tape, whole, "--", FRAGILE_BOT),
                                        "the bot does not fail in"),
                      2);
}

TEST_EACH(a_planted_bug_is_found_explained_and_saved, index, COUNT_OF(bugs))
{
    import_with_map();
    expect_to_find(bugs[index]);
}

TEST_EACH(a_tape_that_the_world_cannot_play_is_varied_too, index, BUGS_WITHOUT_WORLD)
{
    import_quiet_match("t.db", NO_GRAPH);
    assert_contains(FUZZ("1", "--", FRAGILE_BOT).err, "there is no navigation graph");
    expect_to_find(bugs[COUNT_OF(bugs) - BUGS_WITHOUT_WORLD + (size_t)index]);
}

TEST(a_run_reaches_what_the_tape_never_showed)
{
    import_quiet_match("t.db", storeys_handshake(FLAG_GAME));
    expect_to_find((const char *const[]){"flag", "fails in a simulated match with seed "});
}

TEST_EACH(every_variation_is_one_that_the_server_could_send, has_map, 2)
{
    import_quiet_match("t.db", has_map ? storeys_handshake(DEATHMATCH) : NO_GRAPH);
    assert_contains(expect_status(FUZZ("200", "--", FRAGILE_BOT, "strict"), 0).out, "200 runs");
}

TEST(a_saved_tape_has_what_a_client_needs_in_the_order_of_the_game)
{
    import_with_map();
    expect_status(FUZZ("50", "--", FRAGILE_BOT, "instigator"), 1);
    const char *rest = GBTAPE_OK("cat", only_tape("found/*.db"));

    for (const char *const *type =
             WORDS("HELLO_BOT", "NFO", "EHS", "CONFCH", "INITED", "SPW", "DAM");
         *type != NULL; type++) {
        assert_contains(rest, format("\tS\t%s", *type));
        rest = strstr(rest, format("\tS\t%s", *type));
    }
}

/* Neither shows on a tape that simply ends where the bot failed. */
TEST_EACH(a_bot_that_leaves_or_never_joins_does_so_again_on_the_tape, index, 2)
{
    const char *const bug = index == 0 ? "quitter" : "forgetful";
    const char *const symptom = index == 0 ? "left early" : "hangs (no ";

    import_with_map();
    const char *const report =
        expect_status(FUZZ(index == 0 ? "40" : "3", "--timeout", "0.5", "--", FRAGILE_BOT, bug), 1)
            .out;
    assert_contains(report, symptom);
    assert_contains(expect_status(see_again(report), 1).err, symptom);
    GBTAPE_OK("check", only_tape("found/*.db"), "--", FRAGILE_BOT);
}

TEST(the_command_to_see_a_failure_again_has_the_pattern)
{
    import_with_map();
    const char *const report =
        expect_status(FUZZ("1", "--pattern", "^SPTH", "--", PYTHON_BOT, "ask_path", "{Target A}"),
                      1)
            .out;
    assert_contains(expect_status(see_again(report), 1).err, "matches the pattern");
}

TEST(no_password_reaches_a_saved_tape)
{
    import_quiet_match("t.db", "HELLO_BOT\nPASSWORD\nSHS\nEHS\n");
    expect_status(FUZZ("1", "--", TRICKY_BOT, "crash=2"), 1);
    for (const char *const *pattern = WORDS("found/*.db", "found/whole/*.db"); *pattern;
         pattern++) {
        assert_contains(GBTAPE_OK("cat", only_tape(*pattern)), "PASSWORD {Password ******}");
        assert_lacks(GBTAPE_OK("cat", only_tape(*pattern)), "sesame");
    }
}

TEST(a_stop_before_any_run_is_no_pass)
{
    uint16_t port = 0;
    const int elsewhere = peer_listen(&port);

    import_with_map();
    struct process fuzz = START_GBTAPE("fuzz", "t.db", "--out", "found", "--junit", "r.xml", "--",
                                       TRICKY_BOT, format("port=%u", port));
    peer_accept(elsewhere);
    assert_contains(expect_status(process_stop(&fuzz, SIGINT), 2).err, "nothing was tested");
    ck_assert(!file_exists("r.xml"));
    assert_contains(expect_status(FUZZ("5", "--time", "0", "--", FRAGILE_BOT), 2).err,
                    "--time ran out before any run");
}

TEST(a_failing_disk_is_named_as_the_cause)
{
    import_with_map();
    const struct outcome fuzz = expect_status(
        RUN("env", format("LD_PRELOAD=%s", build_path("tests/preload/bad_disk.so")),
            "BAD_DISK_CALL=1", "ASAN_OPTIONS=verify_asan_link_order=0", build_path("gbtape"),
            "fuzz", "t.db", "--out", "found", "--", FRAGILE_BOT, "split"),
        2);
    assert_contains(fuzz.err, "found/whole/failure-");
    assert_contains(fuzz.err, "I/O error");
    assert_contains(fuzz.out, "FAIL: fails when reads are split");
    assert_lacks(fuzz.out, "not when that was repeated");
}

TEST(the_sample_bot_survives_many_runs)
{
    expect_status(RECORD("--", build_path("sample-bot")), 0);
    assert_contains(expect_status(FUZZ("300", "--", build_path("sample-bot")), 0).out, "300 runs");
}

TEST(failures_are_told_apart_and_a_seed_repeats_on_any_number_of_cores)
{
    import_with_map();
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
    import_with_map();
    struct process fuzz =
        START_GBTAPE("fuzz", "t.db", "--out", "found", "--time", "1h", "--", FRAGILE_BOT, "pause");
    process_await_err(&fuzz, "found found/");
    assert_contains(expect_status(process_stop(&fuzz, SIGINT), 1).out, "stopped early");
    expect_status(GBTAPE("replay", only_tape("found/*.db"), "--", FRAGILE_BOT, "pause"), 1);
}

TEST(a_bot_that_cannot_play_the_tape_is_no_finding)
{
    import_with_map();
    assert_contains(expect_status(FUZZ("5", "--", "true"), 2).err, "the bot never connected");
}
