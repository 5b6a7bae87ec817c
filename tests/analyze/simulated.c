/* Matches that were played in gbtape's world. */
#include "tests/analyze/script.h"
#include "tests/analyze/tape_maker.h"

#define NOTE "simulated: it was played in gbtape's world, and not in the game."

static void record(const char *tape, const char *winner, const char *loser, bool is_simulated)
{
    const struct run_event setting = {.kind = RUN_SETTING, .text = "simulated 1"};
    const char *const script = format("0 1 + %s\n0 2 + %s\n%s%s30.1 1 S KIL {Id %s} {Killer %s}\n"
                                      "31 1 S FIN\n31 2 S FIN\n",
                                      winner, loser, stand(0, 30, 1, winner, "0,0,0"),
                                      stand(0, 30, 2, loser, "900,0,0"), loser, winner);

    make_tape(tape, transcript_of(script),
              (struct tape_recipe){.run = &(struct run){.ending = ENDING_EXIT},
                                   .events = &setting,
                                   .event_count = is_simulated});
}

TEST(every_output_marks_a_simulated_match)
{
    record(TAPE, "A", "B", true);
    record("real.tape", "A", "B", false);
    assert_answer("SELECT is_simulated FROM matches", "1");
    assert_contains(GBTAPE_OK("stats", TAPE), "This match is " NOTE "\n\nMatch 1: DM-Test");
    assert_contains(GBTAPE_OK("stats", TAPE), "0:30, simulated\n");
    assert_contains(GBTAPE_OK("stats", TAPE), "Result: A won (simulated)\n");
    assert_contains(GBTAPE_OK("stats", TAPE, "--format=json"), "\"is_simulated\": true");
    assert_contains(GBTAPE_OK("stats", TAPE, "--format=csv"), ",is_simulated\n");
    assert_contains(GBTAPE("stats", TAPE, "--format=csv", "-s", "kills").err, NOTE);
    assert_contains(GBTAPE("sql", TAPE, "SELECT count(*) FROM kills").err, NOTE);
    assert_contains(GBTAPE_OK("stats", TAPE, "--compare", "A", "--compare", "B"), NOTE);
    assert_lacks(GBTAPE_OK("stats", "real.tape"), "simulated");
    assert_contains(GBTAPE_OK("stats", "real.tape", "--format=json"), "\"is_simulated\": false");
}

TEST(totals_leave_simulated_matches_out_if_there_are_real_ones)
{
    record("real.tape", "A", "B", false);
    record(TAPE, "B", "A", true);
    const char *const text = GBTAPE_OK("stats", "real.tape", TAPE, "-s", "standings");
    const char *const totals = "SELECT name, matches, wins, (SELECT count(*) FROM coached_players"
                               " WHERE match_id = 2) AS coached FROM standings";

    assert_contains(text, "One of these matches is " NOTE);
    assert_contains(text, "all totals  simulated: it is not pooled with real matches");
    ck_assert_str_eq(GBTAPE("sql", "real.tape", TAPE, "--format=csv", totals).out,
                     "name,matches,wins,coached\nA,1,1,0\nB,1,0,0\n");
    assert_contains(
        expect_status(
            GBTAPE("stats", "real.tape", TAPE, "--compare", "A@real*", "--compare", "A@match*"), 2)
            .err,
        "not pooled with real matches");
}

TEST(a_roster_can_count_them_all_the_same)
{
    record("real.tape", "A", "B", false);
    record(TAPE, "B", "A", true);
    write_file("roster.csv", SPAN("tape,action\nmatch.tape,count\n"));
    assert_contains(GBTAPE_OK("stats", "real.tape", TAPE, "--roster=roster.csv", "-s", "results"),
                    "B won (simulated)");
}

TEST(rules_test_them_beside_real_ones)
{
    record("real.tape", "A", "B", false);
    record(TAPE, "B", "A", true);
    assert_contains(
        expect_status(GBTAPE("stats", "real.tape", TAPE, "-p", "A", "--require", "deaths = 0"), 1)
            .out,
        "FAIL: match.tape A in simulated match 2");
}

TEST(two_rematches_that_went_alike_are_two_matches_and_a_copied_file_is_one)
{
    const struct run_event setting = {.kind = RUN_SETTING, .text = "simulated 1"};
    const char *const transcript =
        expect_status(RUN(build_path("arena"), "--transcript", "-", "--bots=2", "--seconds=60"), 0)
            .out;

    for (size_t i = 0; i < 2; i++)
        make_tape(i == 0 ? "old.db" : "new.db", transcript,
                  (struct tape_recipe){.run = &(struct run){.ending = ENDING_EXIT},
                                       .events = &setting,
                                       .event_count = 1});
    ck_assert_str_eq(GBTAPE("sql", "old.db", "new.db", "old.db", "--format=csv",
                            "SELECT status FROM match_status")
                         .out,
                     "status\ncounted\ncounted\ncopy\n");
}
