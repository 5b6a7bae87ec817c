/* stats --require. */
#include "tests/analyze/script.h"
#include "tests/analyze/tape_maker.h"

/* Ann pings on but freezes after 2 s. Bob is stuck for 6 s, and leaves before the end. */
static void play_match(void)
{
    play(format("0 1 + Ann\n0 2 + Bob\n%s%s2 1 C STOP\n9 1 C PING\n"
                "1 2 C MOVE {FirstLocation 900,0,0}\n7 2 C STOP\n8 2 C QUIT\n20 1 S FIN\n",
                stand(0, 20, 1, "Ann", "0,0,0"), stand(0, 8, 2, "Bob", "0,0,0")));
}

TEST(a_rule_that_is_missed_gives_status_1_the_figure_and_the_moment)
{
    play_match();
    const char *const text =
        expect_status(GBTAPE("stats", TAPE, "--require", "longest_stuck <= 5", "--junit", "j.xml"),
                      1)
            .out;
    assert_contains(text, "ok: match.tape Ann in match 1: longest_stuck <= 5\n");
    assert_contains(text, "FAIL: match.tape Bob in match 1: longest_stuck <= 5\n"
                          "  longest_stuck is 6.0, see --connection 2 --from 1.000\n");
    assert_contains(read_file("j.xml").data, "tests=\"3\" failures=\"2\"");
    GBTAPE_OK("stats", TAPE, "--require", "longest_stuck > 5", "--player", "bob");
}

static const char *const misses[][3] = {
    {"Bob", "finished", "  It left early: "},
    {"Ann", "longest_silence < 10", "  It sent nothing for 18 s"},
    {"Ann", "seconds_idle < 10", "  seconds_idle is 20"},
    {"Ann", "route_ratio < 2", "  route_ratio is unknown"},
    {"Nobody", "1", "Nobody is in no match"},
};

TEST_EACH(a_bot_that_froze_left_or_never_played_does_not_slip_through, i, COUNT_OF(misses))
{
    play_match();
    assert_contains(
        expect_status(GBTAPE("stats", TAPE, "--player", misses[i][0], "--require", misses[i][1]), 1)
            .out,
        misses[i][2]);
}

TEST(a_mistake_in_a_rule_is_named_and_never_passes)
{
    play_match();
    assert_contains(expect_status(GBTAPE("stats", TAPE, "--require", "\"kils\" > 3"), 2).err,
                    "no such column: ");
}

TEST(a_bot_that_froze_fails_whatever_the_rule_unless_that_speaks_of_silence)
{
    play_match();
    assert_contains(expect_status(GBTAPE("stats", TAPE, "--require", "deaths = 0"), 1).out,
                    "FAIL: match.tape Ann in match 1: does not crash or freeze\n"
                    "  It sent nothing for its last 18 s, see --connection 1 --from 2.000\n");
    GBTAPE_OK("stats", TAPE, "--require", "longest_silence < 30");
}

TEST(a_bot_that_often_rests_has_not_frozen)
{
    play(format("0 1 + Ann\n%s8 1 C STOP\n20 1 S FIN\n", stand(0, 20, 1, "Ann", "0,0,0")));
    GBTAPE_OK("stats", TAPE, "--require", "deaths = 0");
}

#define PLAYS "0 1 + Ann\n0 1 @ Ann 0,0,0\n1 1 @ Ann 0,0,0\n"

static const struct {
    const char *script;
    struct run run;
    const char *failure;
} runs[] = {
    {PLAYS "1 1 S FIN\n",
     {.ending = ENDING_EXIT, .failure = "failed with KeyError"},
     "FAIL: match.tape run 1: does not crash or freeze\n  It failed with KeyError, see"},
    {PLAYS, {.ending = ENDING_STOPPED}, "  It closed its connection in mid-match, without QUIT"},
    {PLAYS, {.ending = ENDING_EXIT}, NULL},
};

TEST_EACH(a_bot_that_crashed_fails_and_one_that_left_cleanly_does_not, i, COUNT_OF(runs))
{
    make_tape(TAPE, transcript_of(runs[i].script),
              (struct tape_recipe){.clients_close = true, .run = &runs[i].run});
    assert_contains(
        expect_status(GBTAPE("stats", TAPE, "--require", "deaths = 0"), runs[i].failure != NULL)
            .out,
        runs[i].failure ? runs[i].failure : "ok: match.tape Ann");
}

TEST(a_run_that_failed_before_it_played_fails_beside_matches_that_pass)
{
    play(PLAYS);
    make_tape("dead.db", "",
              (struct tape_recipe){.run = &(struct run){.ending = ENDING_EXIT,
                                                        .status = 1,
                                                        .failure = "never connected"}});
    assert_contains(
        expect_status(GBTAPE("stats", TAPE, "dead.db", "-p", "Ann", "--require", "1"), 1).out,
        "FAIL: dead.db run 1: does not crash or freeze\n  It never connected\n");
}
