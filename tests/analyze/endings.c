/* How each game type ends, written out as the server's source has it. */
#include "tests/analyze/script.h"

#define RESULT "SELECT result, scores FROM match_results"

#define FRAGS(limit)                                                                               \
    "0 1 + A\n0 2 + B\n0 1 S NFO {Level DM-Test} {Gametype BotDeathMatch} {FragLimit " limit "}\n" \
    "0 1 @ A 0,0,0\n0 2 @ B 900,0,0\n"
#define TEAMS(type, goal, seconds)                                                                 \
    "0 1 + A\n0 2 + B\n0 1 S NFO {Level DM-Test} {Gametype " type "} {GoalTeamScore " goal "}"     \
    " {TimeLimit " seconds "}\n0 1 @ A 0,0,0 {Team 0}\n0 2 @ B 900,0,0 {Team 1}\n"
#define BATCH(time, lines) time " 1 S BEG {Time 1" time "}\n" lines time " 1 S END\n"
#define TES(time, red, blue)                                                                       \
    time " 1 S TES {Team 0} {Score " red "}\n" time " 1 S TES {Team 1} {Score " blue "}\n"
#define FLAG(time, team, state) time " 1 S FLG {Id F" team "} {Team " team "} {State " state "}\n"
#define BALL(time, state) BATCH(time, time " 1 S BOM {Id Ball} {State " state "}\n")
#define POINTS(time, a, b)                                                                         \
    BATCH(time, time " 1 S DOM {Id PA} {Controller " a "}\n" time                                  \
                     " 1 S DOM {Id PB} {Controller " b "}\n")
#define FIN(time) time " 1 S FIN\n" time " 2 S FIN\n"
#define CTF(goal, seconds, red, blue)                                                              \
    TEAMS("BotCTFGame", goal, seconds)                                                             \
    BATCH("01", TES("01", red, blue) FLAG("01", "0", "Home") FLAG("01", "1", "Home"))
#define RED_HAS_FLAG(time) BATCH(time, FLAG(time, "1", "Held} {Holder A"))
#define BOMBING(seconds, red, blue)                                                                \
    TEAMS("BotBombingRun", "15", seconds) BATCH("01", TES("01", red, blue)) BALL("02", "Home")
#define DOMINATION(goal, seconds)                                                                  \
    TEAMS("BotDoubleDomination", goal, seconds) POINTS("01", "255", "255")

/* clang-format off */
static const char *const games[][2] = {
    /* At a frag limit, FIN comes before the kill. */
    {FRAGS("1") FIN("05") "05 1 S KIL {Id B} {Killer A}\n05 2 S DIE {Killer A}\n",
     "A won,\"A 1, B 0\""},
    /* In overtime a suicide decides too. */
    {FRAGS("9") "70 1 S DIE {Killer None}\n" FIN("71"), "B won,\"B 0, A -1\""},
    /* A recording that began late has the server's score, and what came after it. */
    {FRAGS("9") BATCH("01", "01 1 S PLS {Id A} {Score 8}\n01 1 S PLS {Id B} {Score 8}\n")
     FIN("05") "05 1 S DIE {Killer B}\n", "B won,\"B 9, A 8\""},
    /* The server picks its winner from those who are there. */
    {FRAGS("9") "01 2 S KIL {Id A} {Killer B}\n02 1 S LEFT {Id B}\n09 1 @ A 0,0,0\n09 1 S FIN\n",
     "A won,\"A 0, B 1 (dropped)\""},
    {FRAGS("9") "01 2 S KIL {Id A} {Killer B}\n02 2 S FIN\n09 1 @ A 0,0,0\n09 1 S FIN\n",
     "A won,\"A 0, B 1 (kicked)\""},
    {FRAGS("9") "01 1 S KIL {Id B} {Killer A}\n", "broken off,\"A 1, B 0\""},
    /* Whoever runs the match may stop the server at the limit. */
    {FRAGS("1") "01 1 S KIL {Id B} {Killer A}\n", "A won,\"A 1, B 0\""},

    {TEAMS("BotTeamGame", "5", "600") BATCH("01", TES("01", "4", "4"))
     FIN("02") "02 1 S DIE {Killer B}\n", "B won,\"B 5, A 4\""},
    {TEAMS("BotTeamGame", "5", "9") BATCH("01", TES("01", "2", "2"))
     "20 1 S DIE {Killer None}\n" FIN("21"), "B won,\"B 2, A 1\""},

    {CTF("3", "600", "2", "2") RED_HAS_FLAG("02") FIN("03"), "A won (inferred),\"A 3, B 2\""},
    /* Overtime. */
    {CTF("3", "9", "0", "0") RED_HAS_FLAG("20") FIN("21"), "A won (inferred),\"A 1, B 0\""},
    /* The time is up, with the flag on its way. */
    {CTF("3", "9", "0", "1") RED_HAS_FLAG("08") FIN("09"), "B won,\"B 1, A 0\""},
    /* A capture since the last score. */
    {CTF("3", "9", "1", "1") RED_HAS_FLAG("07") BATCH("08", FLAG("08", "1", "Home")) FIN("09"),
     "A won (inferred),\"A 2, B 1\""},
    /* Its carrier fell in lava. */
    {CTF("3", "9", "0", "1") RED_HAS_FLAG("07") "07.9 1 S DIE {DamageType Engine.FellLava}\n"
     BATCH("08", FLAG("08", "1", "Home")) FIN("09"), "B won,\"B 1, A 0\""},
    /* A control connection is told the final score. */
    {CTF("3", "600", "2", "2") RED_HAS_FLAG("02") FIN("03") "0 3 S HELLO_CONTROL_SERVER\n"
     "0 3 S BEG {Time 100}\n04 3 S BEG {Time 104}\n04 3 S TES {Team 0} {Score 3}\n"
     "04 3 S TES {Team 1} {Score 2}\n", "A won,\"A 3, B 2\""},
    {CTF("3", "600", "2", "2") FIN("03"),
     "\"unclear: the game never ends level, and its last goal was not seen\",\"A 2, B 2\""},

    /* A ball that is carried in is worth 7, so the team that was behind wins. */
    {BOMBING("600", "10", "14") BALL("03", "Held} {Holder A") FIN("04"),
     "A won (inferred),\"A 17, B 14\""},
    {BOMBING("4", "10", "14") BALL("03", "Held} {Holder A") FIN("04"), "B won,\"B 14, A 10\""},
    {BOMBING("600", "12", "14") BALL("03", "Held} {Holder A") BALL("04", "Dropped") FIN("05"),
     "A won (inferred),\"A 15, B 14\""},
    {BOMBING("9", "0", "2") BALL("03", "Held} {Holder A") BALL("04", "Dropped")
     BALL("05", "HomeDisabled") FIN("09"), "A won (inferred),\"A 3, B 2\""},
    {BOMBING("600", "10", "14") BALL("03", "Held") FIN("04"),
     "unclear: either team may have scored the last goal,\"B 14, A 10\""},

    {DOMINATION("1", "600") POINTS("02", "1", "1") POINTS("12", "1", "1") FIN("12.1"),
     "B won (inferred),\"B 1, A 0\""},
    {DOMINATION("3", "30") POINTS("02", "0", "0") POINTS("12", "255", "255") POINTS("25", "1", "1")
     FIN("30"), "A won (inferred),\"A 1, B 0\""},
    /* Overtime. */
    {DOMINATION("3", "5") POINTS("20", "0", "0") POINTS("30", "0", "0") FIN("30.1"),
     "A won (inferred),\"A 1, B 0\""},
};
/* clang-format on */

TEST_EACH(the_winner_is_the_server_s, index, COUNT_OF(games))
{
    play(games[index][0]);
    assert_answer(RESULT, games[index][1]);
}

TEST(what_a_control_connection_is_sent_after_the_end_is_no_play)
{
    play(FRAGS("1") "0 3 S HELLO_CONTROL_SERVER\n0 3 S BEG {Time 100}\n3 3 S BEG {Time 103}\n" FIN(
        "3") "3 1 S KIL {Id B} {Killer A}\n36 3 S BEG {Time 136}\n"
             "36 3 S PLS {Id A} {Score 1} {Deaths 0}\n");
    assert_answer("SELECT game_end - game_start, ending FROM matches", "3.0,finish");
    assert_answer("SELECT min(agrees) FROM score_checks", "1");
}

TEST(spectators_corpses_and_vehicles_are_no_players)
{
    play(FRAGS(
        "0") "1 1 S JOIN {Id M.ObservedPlayer3} {Name Watcher}\n"
             "1 1 S PLS {Id M.ObservedPlayer3} {Score 0} {Deaths 0}\n"
             "2 1 S DAM {Damage 40} {Instigator M.GBxPawn}\n"
             "3 1 S DAM {Damage 30} {Instigator M.ONSRVVehID7}\n3 2 S HIT {Id A} {Damage 30}\n");
    assert_answer("SELECT name FROM players", "A; B");
    assert_answer("SELECT damage, attacker_id FROM hits", "40,; 30,2");
    assert_contains(GBTAPE_OK("stats", TAPE), "Spectators: Watcher (inferred)");
}

TEST(damage_that_lacks_a_killing_blow_is_a_lower_bound)
{
    play(FRAGS("0") "1 1 S HIT {Id M.GBxBot0} {Damage 45}\n2 1 S KIL {Id M.GBxBot0} {Killer A}\n"
                    "3 1 S KIL {Id M.GBxBot0} {Killer A} {DamageType Engine.Fell}\n"
                    "4 2 S DAM {Damage 100}\n4 2 S DIE {Killer A}\n"
                    "5 2 S HIT {Id A} {Damage 100}\n5 2 S KIL {Id A} {Killer B}\n"
                    "5 1 S DAM {Damage 100}\n5 1 S DIE {Killer B}\n");
    assert_answer("SELECT damage_dealt, unreported_blows, damage_per_kill FROM player_stats",
                  "45,2,; 100,0,100.0; ,,");
    ck_assert_uint_eq(
        count_occurrences(GBTAPE_OK("stats", TAPE, "-s", "scoreboard,damage,players"), ">=45 "), 3);
}

TEST_EACH(a_team_kill_costs_a_point_only_with_friendly_fire, has_friendly_fire, 2)
{
    play(format(TEAMS("BotTeamGame", "5",
                      "600") "0 1 S PLR {Id C} {Team 0}\n"
                             "1 1 S HIT {Id C} {Damage %d}\n"
                             "2 1 S KIL {Id C} {Killer A} {DamageType Engine.FellLava}\n",
                has_friendly_fire));
    assert_answer("SELECT score, (SELECT count(*) FROM hits) FROM player_stats WHERE name = 'A'",
                  has_friendly_fire ? "-1,1" : "0,0");
}

TEST(a_bot_that_reconnects_is_one_player)
{
    play(
        FRAGS("0") "1 2 S KIL {Id B} {Killer A}\n1 1 S KIL {Id B} {Killer A}\n"
                   "3 3 S HELLO_BOT\n3 3 C INIT {Name A}\n3 3 S INITED {BotId A9}\n3 3 @ A9 0,0,0\n"
                   "4 2 S KIL {Id B} {Killer A9}\n5 2 @ B 0,0,0\n5 2 S FIN\n5 3 S FIN\n");
    assert_answer("SELECT name, kills, reconnections, finished FROM player_stats",
                  "A,2,1,1; B,0,0,1");
    assert_answer(RESULT, "A won,\"A 2, B 0\"");
    ck_assert_str_eq(GBTAPE_OK("cat", TAPE, "--bot", "A", "--from", "game:103", "--type", "BEG"),
                     "3.000000\t3\tS\tBEG {Time 103.00}\n");
}

static const char *add_commands(double lateness, double until)
{
    struct buffer script = {0};

    buffer_printf(&script, "0 1 + A\n%s", stand(0, 5, 1, "A", "0,0,0"));
    for (int batch = 0; batch <= 20 && batch / 4.0 + lateness <= until; batch++)
        buffer_printf(&script, "%.2f 1 C JUMP\n", batch / 4.0 + lateness);
    return keep(&script).data;
}

TEST(a_bot_that_is_more_than_a_batch_late_does_not_look_prompt)
{
    play_to("late.tape", add_commands(0.53, 9));
    play_to("cut.tape", add_commands(0.53, 5.1));
    play_to("prompt.tape", add_commands(0.03, 9));
    ck_assert_str_eq(GBTAPE_OK("sql", "late.tape", "cut.tape", "prompt.tape", "--format", "csv",
                               "SELECT reaction_median_ms AS ms FROM player_stats"),
                     "ms\n530.0\n\n30.0\n");
}

TEST(jumping_on_the_spot_is_not_moving)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n0.25 1 @ A 0,0,60\n0.5 1 @ A 0,0,0\n0.75 1 @ A 30,40,0\n");
    assert_answer("SELECT distance, ground_distance, seconds_moving FROM player_stats",
                  "170.0,50.0,0.25");
}

TEST(times_and_labels_that_stats_prints_work_in_other_commands)
{
    play(format("0 1 + A\n0 2 S HELLO_BOT\n0 2 C INIT {Name A}\n0 2 S INITED {BotId A2}\n%s"
                "3 1 S GAMERESTART {Finished True}\n3 2 S GAMERESTART {Finished True}\n%s"
                "8.6 2 S DIE\n",
                stand(0, 2, 1, "A", "0,0,0"), stand(4, 9, 2, "A2", "0,0,0")));
    assert_contains(GBTAPE_OK("stats", TAPE, "--player", "A #2", "-s", "kills"), "match2:0:04");
    for (int i = 0; i < 2; i++)
        assert_contains(GBTAPE_OK("cat", TAPE, "--bot", "A #2", "--to", "match:0:05", "--from",
                                  i ? "match2:0:04" : "match:0:05-1s"),
                        "8.000000\t2\tS\tBEG");
    assert_contains(GBTAPE("cat", TAPE, "--from", "1:59").err, "match:1:59");
    assert_contains(expect_status(GBTAPE("cat", TAPE, "--from", "match3:1"), 2).err,
                    "no such match");
}
