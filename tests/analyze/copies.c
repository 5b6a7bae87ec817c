/* Which recordings are of one match, and how the totals say what they leave out. */
#include "tests/analyze/script.h"
#include "tests/analyze/tape_maker.h"
#include "tests/support/process.h"

#define RESULTS "SELECT group_concat(status, ' ') AS statuses FROM match_status"

static const char *simulated_duel(const char *seed)
{
    return expect_status(RUN(build_path("arena"), "--transcript", "-", "--bots", "2", "--seconds",
                             "60", "--seed", seed),
                         0)
        .out;
}

/* The recorder hears those of the bots that `connections` lists. */
static void record(const char *tape, const char *seed, const char *connections, const char *server)
{
    make_tape(tape, simulated_duel(seed),
              (struct tape_recipe){.connections = connections, .server = server});
}

TEST(different_matches_at_one_time_and_address_all_count)
{
    for (int seed = 1; seed <= 6; seed++)
        record(format("%d.db", seed), format("%d", seed), "12", "127.0.0.1:3000");
    ck_assert_str_eq(
        GBTAPE_OK("sql", "1.db", "2.db", "3.db", "4.db", "5.db", "6.db", RESULTS, "--format=csv"),
        "statuses\ncounted counted counted counted counted counted\n");
}

TEST(two_recorders_of_one_match_count_once_whatever_their_addresses)
{
    record("both.db", "1", "12", "127.0.0.1:3000");
    record("one.db", "1", "2", "10.0.0.5:3000");
    ck_assert_str_eq(GBTAPE_OK("sql", "one.db", "both.db", RESULTS, "--format=csv"),
                     "statuses\ncopy counted\n");
}

TEST(a_match_that_goes_alike_right_after_another_is_no_copy)
{
    record("first.db", "1", "12", NULL);
    make_tape("next.db", simulated_duel("1"), (struct tape_recipe){.delay_us = 60500000});
    ck_assert_str_eq(GBTAPE_OK("sql", "first.db", "next.db", RESULTS, "--format=csv"),
                     "statuses\ncounted counted\n");
}

TEST(traffic_that_one_tape_has_twice_counts_once)
{
    record("near.db", "1", "12", "127.0.0.1:4000");
    record("far.db", "1", "12", "10.0.0.5:3000");
    GBTAPE_OK("import", TAPE, "near.db", "far.db");
    assert_answer(RESULTS, "counted copy");
}

TEST(bots_that_stand_at_their_starts_prove_no_copy)
{
    for (int i = 1; i <= 2; i++)
        make_tape(
            format("%d.db", i),
            transcript_of(format("0 1 + A\n0 2 + B\n%s%s60 1 S FIN\n60 2 S FIN\n",
                                 stand(0, 60, 1, "A", "0,0,0"), stand(0, 60, 2, "B", "900,0,0"))),
            (struct tape_recipe){0});
    ck_assert_str_eq(GBTAPE_OK("sql", "1.db", "2.db", RESULTS, "--format=csv"),
                     "statuses\ncounted counted\n");
}

static const char *const totals[][4] = {
    {"--compare", "Sample1", "--compare", "Sample2"},
    {"--section", "standings"},
    {"--section", "advice"},
    {"--player", "Sample1"},
};

TEST_EACH(every_total_names_the_matches_that_it_leaves_out, i, COUNT_OF(totals))
{
    const char *const *const words = totals[i];

    record(TAPE, "1", "12", NULL);
    expect_status(RUN("cp", TAPE, "copy.db"), 0);
    assert_contains(GBTAPE_OK("stats", TAPE, "copy.db", words[0], words[1], words[2], words[3]),
                    "2  copy.db  all totals  copy of match 1\n");
}

TEST(json_csv_and_rules_name_them_too)
{
    const char *const note = "match 2 on copy.db is left out of all totals: copy of match 1";

    record(TAPE, "1", "12", NULL);
    expect_status(RUN("cp", TAPE, "copy.db"), 0);
    assert_contains(GBTAPE_OK("stats", TAPE, "copy.db", "--format=json"),
                    "\"left_out_of\": \"all totals\", \"why\": \"copy of match 1\"");
    assert_contains(GBTAPE("stats", TAPE, "copy.db", "-s", "standings", "--format=csv").err, note);
    assert_contains(GBTAPE("stats", TAPE, "copy.db", "--require", "1").err, note);
}
