/* Bugs that no tape shows, found on its variations. */
#include "tests/replay/fuzzing.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

/* Fuzz tries each variation alone, in a fixed order, so the early ones need few runs. */
struct bug {
    const char *name;
    const char *runs;
    const char *explanation;
};

/* The last few need no world. */
enum { BUGS_WITHOUT_WORLD = 7 };
static const struct bug bugs[] = {
    {"instigator", "12", "fails "},
    {"killer", "20", "fails when KIL's Killer is None:"},
    {"leaver", "30", "fails when an enemy in view leaves:"},
    {"pause", "40", "fails when the game pauses:"},
    {"restart", "40", "fails when the game restarts:"},
    {"second-death", "20", "fails "},
    {"name", "45", "fails when a name has braces:"},
    {"ammo", "35", "fails when the weapon runs out of ammo:"},
    {"split", "8", "fails when reads are split:"},
    {"burst", "8", "fails when several batches come at once after a stall:"},
    {"drop", "8", "fails when the connection drops:"},
    {"seed", "30", "fails when the seed is "},
    {"path", "40", "fails "},
};

static void expect_to_find(struct bug bug)
{
    GBTAPE_OK("replay", "t.db", "--", FRAGILE_BOT, bug.name);
    const char *const report = expect_status(FUZZ(bug.runs, "--", FRAGILE_BOT, bug.name), 1).out;
    assert_contains(report, bug.explanation);
    assert_contains(report, " 1 distinct failure\n");
    assert_contains(expect_status(see_again(report), 1).err, format("planted: %s", bug.name));

    const char *const tape = only_file("found/*.db");
    const char *const whole = only_file("found/whole/*.db");
    ck_assert_uint_le(count_occurrences(GBTAPE_OK("cat", tape), "BEG"), 4);
    assert_contains(expect_status(GBTAPE("check", whole, "--", FRAGILE_BOT, bug.name), 1).out,
                    format("planted: %s", bug.name));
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
    expect_to_find((struct bug){"flag", "8", "fails in a simulated match with seed "});
}
