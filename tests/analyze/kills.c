#include "tests/analyze/script.h"

#define TWO_BOTS "0 1 + A\n0 2 + B\n0 1 @ A 0,0,0\n0 2 @ B 300,400,0\n"
#define KILLS                                                                                      \
    "SELECT v.id, k.id, kind, damage_type FROM kills JOIN players AS v ON v.player_id = victim_id" \
    " LEFT JOIN players AS k ON k.player_id = killer_id ORDER BY kill_id"

TEST(a_death_that_several_saw_counts_once_with_the_details_of_whoever_had_them)
{
    play(TWO_BOTS "0 3 + C\n"
                  "0.10 1 S KIL {Id B} {Killer A}\n"
                  "0.11 2 S DIE {Killer A} {DamageType XWeapons.DamTypeRocket}\n"
                  "0.30 3 S KIL {Id B} {Killer A}\n");
    assert_answer(KILLS, "B,A,kill,XWeapons.DamTypeRocket");
    assert_answer("SELECT weapon, distance, connection, tape_time FROM kills",
                  "Rocket Launcher,500.0,2,0.11");
}

TEST(two_quick_deaths_of_one_player_stay_two_though_a_connection_lags)
{
    play(TWO_BOTS "0.1 1 S KIL {Id N} {Killer A}\n0.3 1 S KIL {Id N} {Killer A}\n"
                  "0.5 2 S KIL {Id N} {Killer A}\n0.7 2 S KIL {Id N} {Killer A}\n");
    assert_answer(KILLS, "N,A,kill,; N,A,kill,");
}

TEST(an_observer_hears_die_and_kil_and_adds_nothing_to_its_bot)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n0.25 1 @ A 100,0,0\n"
         "0.3 1 S DAM {Damage 120}\n0.3 1 S DIE {Killer N}\n"
         "0 2 S HELLO_OBSERVER\n0 2 C INIT {Id A}\n0 2 @ A 0,0,0\n0.25 2 @ A 100,0,0\n"
         "0.7 2 S DAM {Damage 120}\n0.7 2 S DIE {Killer N}\n0.7 2 S KIL {Id A} {Killer N}\n");
    assert_answer("SELECT source, deaths, damage_taken, distance FROM player_stats WHERE id = 'A'",
                  "bot,1,120,100.0");
}

TEST(an_observer_that_switches_players_tells_of_each_in_turn)
{
    play("0 1 S HELLO_OBSERVER\n0 1 @ A 0,0,0\n0.1 1 S DAM {Damage 10}\n0.25 1 @ A 50,0,0\n"
         "0.3 1 C INIT {Id B}\n0.5 1 @ B 200,0,0\n0.6 1 S DAM {Damage 7}\n0.75 1 @ B 230,0,0\n");
    assert_answer("SELECT match_id, id, source, damage_taken, distance, times_stuck"
                  " FROM player_stats",
                  "1,A,observer,10,50.0,; 1,B,observer,7,30.0,");
}

TEST(a_fall_goes_to_the_last_attacker_and_a_death_without_one_is_a_suicide)
{
    play(TWO_BOTS "0.1 2 S DIE {Killer A} {DamageType Engine.Fell}\n"
                  "2 1 C RESPAWN\n2 1 S DIE {Killer None} {DamageType Engine.Suicided}\n"
                  "4 2 S DIE {Killer B} {DamageType XWeapons.DamTypeRocket}\n");
    assert_answer(KILLS, "B,A,kill,Engine.Fell; A,,suicide,Engine.Suicided; "
                         "B,B,suicide,XWeapons.DamTypeRocket");
    assert_answer("SELECT id, score, kills, deaths, suicides, efficiency FROM player_stats",
                  "A,0,1,1,1,50.0; B,-1,0,2,1,0.0");
}

TEST(a_destroyed_vehicle_is_no_death)
{
    play(TWO_BOTS "0.1 1 S KIL {Id None} {Killer A}\n");
    assert_answer("SELECT count(*) FROM kills UNION ALL SELECT count(*) FROM skipped_lines",
                  "0; 0");
}

TEST(a_team_kill_is_judged_by_the_teams_of_the_moment)
{
    play("0 1 + A\n0 1 @ A 0,0,0 {Team 0}\n0 1 S PLR {Id N} {Team 0}\n"
         "1 1 S KIL {Id N} {Killer A}\n2 1 @ A 0,0,0 {Team 1}\n4 1 S KIL {Id N} {Killer A}\n");
    assert_answer(KILLS, "N,A,team kill,; N,A,kill,");
    assert_answer("SELECT team, score, damage_taken FROM team_stats", "0,0,; 1,0,0");
}

TEST(players_of_no_team_are_not_team_mates)
{
    play("0 1 + A\n0 1 @ A 0,0,0 {Team 255}\n0 1 S PLR {Id N} {Team 255}\n"
         "1 1 S KIL {Id N} {Killer A}\n");
    assert_answer(KILLS, "N,A,kill,");
}

TEST(an_event_gets_its_game_time_from_the_batches_around_it_even_while_the_bot_is_dead)
{
    play("0 1 + A\n0 1 S BEG {Time 50}\n0 1 S END\n0.1 1 S DIE {Killer N}\n"
         "3 1 S KIL {Id N} {Killer M}\n10 1 S BEG {Time 70}\n"
         "0 2 S HELLO_CONTROL_SERVER\n0 2 S ALIVE {Time 50}\n2 2 S ALIVE {Time 52}\n"
         "4 2 S ALIVE {Time 54}\n10 2 S ALIVE {Time 70}\n");
    assert_answer("SELECT game_time FROM kills", "50.1; 53.0");
}

TEST(streaks_end_with_a_death_and_multi_kills_with_a_pause)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n1 1 S KIL {Id M} {Killer A}\n3 1 S KIL {Id N} {Killer A}\n"
         "9 1 S KIL {Id M} {Killer A}\n10 1 S DIE {Killer N}\n20 1 @ A 0,0,0\n"
         "21 1 S KIL {Id M} {Killer A}\n");
    assert_answer("SELECT best_streak, multi_kills, best_multi_kill FROM player_stats"
                  " WHERE id = 'A'",
                  "3,1,2");
    assert_answer("SELECT score, deaths FROM score_timeline WHERE player_id = 1",
                  "1,0; 2,0; 3,0; 3,1; 4,1");
}

TEST(the_servers_scores_may_be_stale_or_negative_but_not_wrong)
{
    play(TWO_BOTS "1 1 S DIE {Killer None}\n5 2 S KIL {Id N} {Killer B}\n5.5 2 @ B 0,0,0\n"
                  "5.5 2 S PLS {Id A} {Score -1} {Deaths 1}\n"
                  "5.5 2 S PLS {Id B} {Score 0} {Deaths 0}\n"
                  "5.5 2 S PLS {Id N} {Score 4} {Deaths 1}\n6 2 S FIN\n");
    assert_answer("SELECT id, agrees FROM score_checks JOIN players USING (player_id)",
                  "A,1; B,1; N,0");
    assert_contains(GBTAPE_OK("stats", TAPE), "The server's own scores disagree");
    assert_answer("SELECT name FROM results WHERE outcome = 'win'", "N");
}

TEST(a_telefrag_of_a_team_mate_shows_no_friendly_fire_and_hides_no_damage)
{
    play("0 1 + A\n0 1 S NFO {Level DM-Test} {Gametype BotTeamGame}\n0 1 @ A 0,0,0 {Team 0}\n"
         "0 1 S PLR {Id B} {Team 0}\n"
         "1 1 S KIL {Id B} {Killer A} {DamageType XWeapons.DamTypeTeleFrag}\n");
    assert_answer("SELECT team_kills, score, unreported_blows FROM player_stats WHERE id = 'A'",
                  "1,0,0");
}
