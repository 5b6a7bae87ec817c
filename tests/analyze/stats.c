#include <sched.h>
#include <sys/stat.h>

#include "tests/analyze/script.h"

#define DUEL(winner, loser)                                                                        \
    "0 1 + " winner "\n0 2 + " loser "\n0 1 @ " winner " 0,0,0\n0 2 @ " loser " 0,0,0\n"           \
    "0.1 1 S HIT {Id " loser "} {Damage 100}\n0.1 1 S KIL {Id " loser "} {Killer " winner "}\n"    \
    "0.1 2 S DAM {Damage 100}\n0.1 2 S DIE {Killer " winner "}\n1 1 @ " winner                     \
    " 30,40,0\n1 1 S FIN\n"

/* Without it, a second tape of a duel is a copy of the first. */
#define REMATCH "1 1 C PING\n1 2 C PING\n"

/* What SQLite's own parser finds at that path of the JSON. */
static const char *json_at(const char *json, const char *path)
{
    write_file("out.json", span_of(json));
    const char *const sql =
        format("SELECT CAST(readfile('out.json') AS TEXT) -> '$.matches[0]%s'", path);
    const struct outcome outcome = expect_status(RUN("sqlite3", ":memory:", sql), 0);
    return format("%.*s", (int)outcome.out_size - 1, outcome.out);
}

TEST(the_scoreboard_spells_out_its_headings_and_marks_what_is_unknown)
{
    play(DUEL("Ann", "Bob") "1 1 S KIL {Id N} {Killer Ann}\n");
    assert_contains(
        GBTAPE_OK("stats", TAPE),
        "Scoreboard\n"
        "                       Team                    Efficiency  Damage  Damage\n"
        "Player  Score  Kills  kills  Deaths  Suicides           %   dealt   taken  Distance\n"
        "Ann         2      2      0       0         0       100.0   >=100       0      50.0\n"
        "Bob         0      0      0       1         0         0.0       0     100       0.0\n"
        "N           0      0      0       1         0         0.0       ?       ?         ?\n");
}

TEST(json_has_the_fields_that_scripts_rely_on)
{
    play(DUEL("Ann", "Bob") "1 1 S KIL {Id N} {Killer None}\n");
    const char *const json = GBTAPE_OK("stats", TAPE, "--format", "json");

    ck_assert_str_eq(json_at(json, ".map"), "\"DM-Test\"");
    ck_assert_str_eq(json_at(json, ".kills[0].game_time"), "100.1");
    ck_assert_str_eq(json_at(json, ".kills[0].victim"), "\"Bob\"");
    ck_assert_str_eq(json_at(json, ".kills[1].killer"), "null");
    ck_assert_str_eq(json_at(json, ".kills[1].damage_type"), "null");
    ck_assert_str_eq(json_at(json, ".players[0].killed"), "{\"Bob\":1}");
    ck_assert_str_eq(json_at(json, ".players[0].damage_dealt"), "100");
    ck_assert_str_eq(json_at(json, ".players[0].stuck"), "[]");
    ck_assert_str_eq(json_at(json, ".players[2].suicides"), "1");
    ck_assert_str_eq(json_at(json, ".players[2].stuck"), "null");
}

TEST(every_section_prints_in_every_format_and_text_fits_a_terminal)
{
    expect_status(RUN(build_path("arena"), "--transcript", "a.tsv", "--seconds", "40", "--natives",
                      "2", "--explosive-ammo"),
                  0);
    GBTAPE_OK("import", TAPE, "a.tsv");
    struct span text = span_of(GBTAPE_OK("stats", TAPE, "--section", "all"));
    for (struct span line; span_cut(&text, '\n', &line);)
        ck_assert_uint_le(line.size, 100);
    ck_assert_str_eq(
        json_at(GBTAPE_OK("stats", TAPE, "-s", "all", "--format", "json"), ".score_disagreements"),
        "[]");
    assert_answer("SELECT count(*), min(agrees), sum(counted_deaths) > 0 FROM score_checks",
                  "6,1,1");
    assert_contains(GBTAPE_OK("stats", TAPE, "--format", "csv"), "match_id,tape,map,id,name,");
}

TEST(threads_change_neither_the_figures_nor_what_is_said_of_damage)
{
    expect_status(
        RUN(build_path("arena"), "--transcript", "a.tsv", "--bots", "6", "--seconds", "90"), 0);
    GBTAPE_OK("import", TAPE, "a.tsv");
    expect_status(RUN("sqlite3", TAPE, "UPDATE block SET data = x'00' WHERE connection = 2"), 0);
    const char *const cpu = format("%d", sched_getcpu());
    const struct outcome alone =
        RUN("taskset", "-c", cpu, build_path("gbtape"), "stats", TAPE, "-s", "all");
    const struct outcome together = GBTAPE("stats", TAPE, "-s", "all");

    assert_same_bytes(outcome_bytes(expect_status(together, 1)),
                      outcome_bytes(expect_status(alone, 1)));
    assert_contains(together.err, "connection 2");
}

TEST(a_name_stays_text_in_every_format)
{
    play("0 1 + A\n0 1 S JOIN {Id N\xc2\x9b} {Name =1+\"1\",\\x1b[2J\\x00\xe9}\n0 1 @ A 0,0,0\n"
         "1 1 S KIL {Id N\xc2\x9b} {Killer A}\n");
    const char *const json = GBTAPE_OK("stats", TAPE, "--format", "json");

    assert_contains(GBTAPE_OK("stats", TAPE), "=1+\"1\",\\x1b[2J\\x00\xc3\xa9 ");
    assert_contains(GBTAPE_OK("stats", TAPE, "--format", "csv"),
                    ",\"'=1+\"\"1\"\",\\x1b[2J\\x00\xc3\xa9\",");
    ck_assert_str_eq(json_at(json, ".players[1].name"),
                     "\"=1+\\\"1\\\",\\u001b[2J\\\\x00\xc3\xa9\"");
    assert_lacks(json, "\xc2\x9b");
}

TEST(one_player_or_one_section_can_be_asked_for)
{
    play(DUEL("Ann", "Bob"));
    const char *const text = GBTAPE_OK("stats", TAPE, "--player", "bob", "--section", "damage");

    assert_contains(text, "\nBob ");
    assert_lacks(text, "\nAnn ");
    assert_lacks(text, "Scoreboard");
}

TEST(a_request_that_makes_no_sense_says_why)
{
    play(DUEL("Ann", "Bob"));
    assert_contains(expect_status(GBTAPE("stats", TAPE, "-s", "hats"), 2).err, "no section 'hats'");
    assert_contains(expect_status(GBTAPE("stats", TAPE, "-p", "Cy"), 2).err, "'Cy'");
    assert_contains(expect_status(GBTAPE("stats", TAPE, "-s", "all", "--format", "csv"), 2).err,
                    "one section");
    assert_contains(
        expect_status(GBTAPE("stats", TAPE, "--compare", "Ann", "--compare", "Cy"), 2).err, "'Cy'");
    assert_contains(expect_status(GBTAPE("stats", TAPE, "absent.tape"), 2).err, "absent.tape");
}

/* With one win, the strengths are s and -s where s / (350 / 173.7)^2 = 1 / (1 + exp(2 s)). */
TEST(ratings_follow_the_results_whatever_their_order)
{
    play_to("1.tape", DUEL("Ann", "Bob"));
    play_to("2.tape", DUEL("Bob", "Ann"));
    play_to("3.tape", DUEL("Ann", "Bob") REMATCH);
    assert_contains(GBTAPE_OK("stats", "1.tape", "-s", "standings", "--format", "csv"),
                    "Ann,1,1,0,1,0,1630,276,0,0,,1,1 to 2\nBob,1,0,0,0,1,1370,276,1,0,,2,1 to 2\n");
    const char *const standings =
        GBTAPE_OK("stats", "1.tape", "3.tape", "2.tape", "-s", "standings");
    assert_contains(GBTAPE_OK("stats", "2.tape", "1.tape", "3.tape", "1.tape", "-s", "standings"),
                    standings);
    assert_contains(standings, "Ann         3     2      0      2       1    15");
}

TEST(ranks_are_open_until_enough_matches_settle_them)
{
    for (int i = 0; i < 16; i++)
        play_to(format("%d.tape", i), format(DUEL("Ann", "Bob") "1 1 C PING {N %d}\n", i));
    assert_contains(RUN("sh", "-c", "$0 sql *.tape \"$1\" --format csv", build_path("gbtape"),
                        "SELECT name, rank, best_rank, worst_rank FROM standings")
                        .out,
                    "Ann,1,1,1\nBob,2,2,2\n");
}

/* Bob loses every match in v1/, and wins every one in v2/. */
static const char *compare_versions(int matches)
{
    ck_assert_int_eq(mkdir("v1", 0777) | mkdir("v2", 0777), 0);
    for (int i = 0; i < matches; i++) {
        play_to(format("v1/%d.tape", i), format(DUEL("Ann", "Bob") "1 1 C PING {N %d}\n", i));
        play_to(format("v2/%d.tape", i), format(DUEL("Bob", "Ann") "1 1 C PING {N %d}\n", i));
    }
    return expect_status(RUN("sh", "-c",
                             "$0 stats v?/* --compare 'Bob@v1/*' --compare 'Bob@v2/*' --format csv",
                             build_path("gbtape")),
                         0)
        .out;
}

TEST(two_versions_of_one_name_are_told_apart_by_their_tapes)
{
    const char *const csv = compare_versions(8);

    assert_contains(csv, "\nkills,8,8,0.0,1.0,1.0,0.76,higher\n");
    assert_contains(csv, "\nsuicides,8,8,0.0,0.0,0.0,0.0,unclear\n");
}

/* For a single figure it would be enough, but there are 14 to be wrong about. */
TEST(five_wins_against_five_losses_are_too_few_to_call)
{
    const char *const csv = compare_versions(5);

    assert_contains(csv, "\nwins %,5,5,0.0,100.0,100.0,");
    assert_lacks(csv, "higher");
    assert_lacks(csv, "lower");
}
