/* Two bots play rematches until one is known to be better, or neither. */
#include <signal.h>

#include "lib/util/file.h"
#include "tests/support/arena.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

#define SAMPLE_BOT build_path("sample-bot")
#define COMPARE(status, ...) expect_status(GBTAPE("compare", "t.db", __VA_ARGS__), status)

static void import_map(void)
{
    import_quiet_match("t.db", storeys_handshake(DEATHMATCH));
}

static void import_arena_match(void)
{
    import_text("t.db", expect_status(RUN(build_path("arena"), "--transcript", "-", "--bots", "1",
                                          "--natives", "3", "--seconds", "30"),
                                      0)
                            .out);
}

/* `query` may name the column `json`. */
static const char *ask(const char *json, const char *query)
{
    const char *const sql = format("SELECT %s AS answer FROM (SELECT '%s' AS json)", query, json);
    const char *const tape = file_exists("out/new/seed-1.db") ? "out/new/seed-1.db" : "t.db";

    return strchr(GBTAPE_OK("sql", tape, sql, "--format", "csv"), '\n') + 1;
}

TEST(an_unchanged_bot_is_identical_and_leaves_no_files)
{
    import_arena_match();
    const char *const out = COMPARE(0, "--time", "5", "--junit", "r.xml", "--base",
                                    format("%s {host} {port}", TRICKY_BOT), "--", TRICKY_BOT)
                                .out;
    assert_contains(out, "identical: both bots sent the same commands in every match (10 simulated "
                         "matches a side)\n");
    assert_contains(out, "CPU time of the new bot for a batch: ");
    assert_contains(out, "t.db: Simulated: BotDeathMatch on DM-Arena.\n  Drift: given");
    assert_contains(read_file("r.xml").data, "tests=\"1\" failures=\"0\" errors=\"0\"");
    ck_assert_str_eq(RUN("ls").out, "imported.tsv\nr.xml\nt.db\n");
}

static const char *const weaknesses[][2] = {{"aim", "    It misses: "},
                                            {"trigger", "    It is slow to fire: "}};

TEST_EACH(a_planted_weakness_is_worse_within_thirty_matches_and_is_named, index,
          COUNT_OF(weaknesses))
{
    import_arena_match();
    const char *const out =
        COMPARE(1, "--time", "3m", "--matches", "30", "--out", "out", "--junit", "r.xml", "--base",
                SAMPLE_BOT, "--", SAMPLE_BOT, "--weakness", weaknesses[index][0])
            .out;
    assert_contains(out, "worse: the new bot does worse than the base");
    assert_contains(strstr(out, "Where the new bot is behind the base:\n"), weaknesses[index][1]);
    assert_contains(out, "open out/report.html#bot=new\n");
    assert_contains(read_file("r.xml").data, "<failure message=\"worse: ");
    const size_t played = strtoul(strchr(out, '(') + 1, NULL, 10);
    ck_assert(file_exists(format("out/base/seed-%zu.db", played)));
    ck_assert(!file_exists(format("out/base/seed-%zu.db", played + 1)));
    ck_assert(file_exists("out/report.html"));
    const char *const advice =
        expect_status(
            RUN("sh", "-c",
                "$0 stats out/*/*.db --roster out/roster.csv --section advice --format csv",
                build_path("gbtape")),
            0)
            .out;
    assert_contains(strstr(advice, "\nnew,1,"), weaknesses[index][1] + 4);
}

TEST(a_users_figure_decides_and_the_result_is_the_same_on_any_number_of_cores)
{
    import_map();
#define WALKERS(jobs)                                                                              \
    COMPARE(0, "--time", "5", "--figure", "distance -- far", "--format", "json", "--jobs", jobs,   \
            "--base", format("%s -B %s burn 0", PYTHON, source_path("tests/bots/thinker.py")),     \
            "--", SAMPLE_BOT)                                                                      \
        .out
    const char *const json = WALKERS("1");
    ck_assert_str_eq(
        ask(json,
            "json ->> 'verdict' || (json ->> '$.figures[0].name') || (json ->> 'is_simulated')"),
        "betterdistance -- far1\n");
    ck_assert_str_eq(ask(json, "json ->> '$.figures[0].low' > 0 AND json ->> '$.figures[0].high' > "
                               "json ->> '$.figures[0].new' - json ->> '$.figures[0].base'"),
                     "1\n");
#define REPEATED "json ->> 'matches' || (json -> 'figures')"
    ck_assert_str_eq(ask(WALKERS("3"), REPEATED), ask(json, REPEATED));
}

TEST(a_change_that_does_not_matter_is_level_or_says_how_many_matches_it_lacks)
{
    import_map();
#define CHANGED "--time", "1", "--base", TRICKY_BOT, "--", TRICKY_BOT, "extra=2"
    assert_contains(COMPARE(0, CHANGED).out,
                    "level: any difference is smaller than the margin (30 simulated");
    assert_contains(COMPARE(2, "--matches", "4", "--junit", "r.xml", CHANGED).out,
                    "unclear: the matches ran out; about 26 more a side would decide");
    assert_contains(read_file("r.xml").data, "errors=\"1\"");
}

TEST(a_failure_of_the_new_bot_comes_with_its_tape_and_a_command_that_replays_it)
{
    import_map();
    const char *const out =
        COMPARE(1, "--time", "3", "--base", TRICKY_BOT, "--", TRICKY_BOT, "crash=5").out;
    assert_contains(out, "worse: the new bot fails where the base does not");
    assert_contains(out, "out of cheese");
    const char *const command = strstr(out, "    gbtape replay ") + strlen("    gbtape ");
    const char *const script = format("$0 %.*s", (int)strcspn(command, "\n"), command);
    assert_contains(expect_status(RUN("sh", "-c", script, build_path("gbtape")), 1).err,
                    "crashed (exit status 3)");
    const char *const tape = strstr(out, "Its tape is ") + strlen("Its tape is ");
    const char *const folder = format("%.*s", (int)(strstr(tape, "/new/") - tape), tape);
    ck_assert_str_eq(RUN("sh", "-c", "cd $0 && find . -type f && rm -r $0", folder).out,
                     "./new/seed-1.db\n");
}

static const struct {
    const char *base, *changed, *matches;
    int status;
    const char *words;
} early_ends[] = {
    {"", "leave=3", "1", 1, "worse: the new bot fails where"},
    {"", "crash=3", "1", 1, "worse: the new bot fails where"},
    {"crash=3", "", "30", 0, "better: the new bot plays on where the base does not"},
    {"crash=3", "crash=3", "2", 0, "The base failed or left early in 2 matches"},
    {"crash=3", "crash=4", "30", 2, "unclear: in no pair of matches did both bots play through"},
};

TEST_EACH(a_match_that_ends_early_wins_nothing, index, COUNT_OF(early_ends))
{
    import_map();
    assert_contains(COMPARE(early_ends[index].status, "--time", "15", "--out", "out", "--matches",
                            early_ends[index].matches, "--base",
                            format("%s %s", TRICKY_BOT, early_ends[index].base), "--", TRICKY_BOT,
                            early_ends[index].changed)
                        .out,
                    early_ends[index].words);
}

TEST(a_bot_that_no_longer_keeps_up_is_worse_though_it_sends_the_same)
{
    import_map();
    const char *const out =
        COMPARE(1, "--time", "1", "--base",
                format("%s -B %s burn 0", PYTHON, source_path("tests/bots/thinker.py")), "--",
                THINKING_BOT, "burn", "0.3")
            .out;
    assert_contains(out, "worse: the new bot would no longer keep up with the real game");
    assert_contains(out, "which is too slow for the real game");
}

TEST(a_situation_is_played_many_times_and_only_what_follows_it_counts)
{
    import_arena_match();
    GBTAPE_OK("rematch", "t.db", "long.db", "--time", "2m", "--", SAMPLE_BOT);
#define SITUATION(...)                                                                             \
    GBTAPE_OK("compare", "long.db", "--from", "90", "--time", "1", "--matches", "3", __VA_ARGS__,  \
              "--base", SAMPLE_BOT, "--", SAMPLE_BOT)
    assert_contains(SITUATION("--seed", "5"),
                    "The new bot came through alive 3 times of 3, and the base 3.");
    ck_assert_str_eq(
        ask(SITUATION("--format", "json"), "json ->> '$.figures[0].new' BETWEEN -1 AND 1"), "1\n");
    ck_assert_str_eq(ask(SITUATION("--format", "json", "--figure", "distance"),
                         "json ->> '$.figures[0].new' BETWEEN 1 AND 700"),
                     "1\n");
}

TEST(the_other_team_and_other_bots_are_the_opponents)
{
    import_quiet_match("t.db", storeys_handshake(FLAG_GAME));
    const char *const json =
        COMPARE(0, "--time", "2m", "--matches", "1", "--opponents", "3", "--format", "json",
                "--out", "out", "--against", format("%s --blue", SAMPLE_BOT), "--base", TRICKY_BOT,
                "--", TRICKY_BOT)
            .out;
    ck_assert_str_eq(ask(json, "json ->> '$.figures[0].name'"),
                     "captures ahead of the other team\n");
    ck_assert_str_eq(ask(json, "json ->> '$.figures[0].new' < 0"), "1\n");
    ck_assert_str_eq(ask(json, "json ->> '$.figures[0].new' = (SELECT sum(iif(team, -captures, "
                               "captures)) FROM team_stats)"),
                     "1\n");
}

TEST(ctrl_c_keeps_what_is_known)
{
    import_map();
    struct process compare =
        START_GBTAPE("compare", "t.db", "--time", "1", "--margin", "0", "--matches", "9000",
                     "--out", "out", "--base", TRICKY_BOT, "--", TRICKY_BOT, "extra=2");
    process_await_err(&compare, "a side: the new bot differs by ");
    const char *const out = expect_status(process_stop(&compare, SIGINT), 2).out;
    assert_contains(out, "unclear: it was stopped");
    assert_contains(out, "The deciding figure is");
    ck_assert(file_exists("out/report.html"));
}

static const char *const refusals[][3] = {
    {"--figure", "kils", "the figure 'kils': no such column: kils"},
    {"--figure", "\"kils\"", "no such column"},
    {"--base", "./missing", "the base "},
    {"--against", "./missing", "a bot of --against "},
    {"--junit", "t.db", "would overwrite the tape"},
    {"--matches", "10001", "the limits are 10000 matches"},
    {"--out", "used", "used/new/seed-7.db exists already"},
    {"--", NULL, "different game types"},
};

TEST_EACH(a_comparison_that_cannot_be_made_is_refused, index, COUNT_OF(refusals))
{
    const char *const *const refusal = refusals[index];

    import_map();
    import_quiet_match("flags.db", storeys_handshake(FLAG_GAME));
    expect_status(RUN("sh", "-c", "mkdir -p used/new && touch used/new/seed-7.db"), 0);
    const struct outcome outcome =
        refusal[1] == NULL ? COMPARE(2, "flags.db", "--base", TRICKY_BOT, "--", TRICKY_BOT)
        : strcmp(refusal[0], "--base") == 0
            ? COMPARE(2, refusal[0], refusal[1], "--", TRICKY_BOT)
            : COMPARE(2, refusal[0], refusal[1], "--base", TRICKY_BOT, "--", TRICKY_BOT);
    assert_contains(outcome.err, refusal[2]);
    ck_assert_str_eq(outcome.out, "");
    ck_assert(file_exists("used/new/seed-7.db"));
}
