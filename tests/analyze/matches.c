#include "tests/analyze/script.h"

#define MATCHES                                                                                    \
    "SELECT map, ending, is_warm_up, (SELECT group_concat(name, ' ') FROM players AS p"            \
    " WHERE p.match_id = m.match_id), (SELECT count(*) FROM kills AS k"                            \
    " WHERE k.match_id = m.match_id) FROM matches AS m"

TEST(a_restart_begins_a_match_and_its_deaths_are_not_play)
{
    play("0 1 + A\n0 2 + B\n0 1 @ A 0,0,0\n0 2 @ B 0,0,0\n1 1 S KIL {Id B} {Killer A}\n"
         "5 1 S GAMERESTART {Started True}\n5 1 S DIE {Killer None}\n5 1 S KIL {Id B}\n"
         "5 1 S SPW\n5 1 S GAMERESTART {Finished True}\n"
         "5.1 2 S GAMERESTART {Started True}\n5.1 2 S DIE {Killer None}\n"
         "5.1 2 S GAMERESTART {Finished True}\n6 1 @ A 0,0,0\n6 2 @ B 0,0,0\n"
         "7 3 + C\n7 3 @ C 0,0,0\n9 1 @ A 0,0,0\n9 1 S FIN\n");
    assert_answer(MATCHES, "DM-Test,restart,1,A B,1; DM-Test,finish,0,A B C,0");
    assert_answer("SELECT DISTINCT match_id FROM results", "2");
}

TEST(a_kicked_bot_gets_fin_while_the_match_goes_on_and_it_may_return)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n1 1 @ A 0,0,0\n1 1 S FIN\n"
         "20 2 + A2\n20 2 @ A2 0,0,0\n25 2 @ A2 0,0,0\n");
    assert_answer(MATCHES, "DM-Test,,0,A A2,0");
}

TEST(a_map_change_begins_a_match_in_which_ids_are_used_again)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n1 1 S DIE\n2 1 S MAPCHANGE {MapName DM-Next}\n2 1 S FIN\n"
         "3 2 S HELLO_BOT\n3 2 S NFO {Level DM-Next}\n3 2 @ A 0,0,0 {Name Other}\n");
    assert_answer(MATCHES, "DM-Test,map change,0,A,1; DM-Next,,0,Other,0");
}

TEST(a_server_that_starts_again_on_the_same_map_is_told_by_its_clock)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n1 1 @ A 0,0,0\n"
         "2 2 + B\n2 2 S BEG {Time 3}\n2 2 S PLR {Id B} {Team 0}\n3 2 S BEG {Time 4}\n4 2 S BEG "
         "{Time 0.5}\n");
    assert_answer("SELECT game_start, game_end FROM matches", "100.0,101.0; 3.0,4.0; 0.5,0.5");
}

TEST(a_bot_joins_the_match_of_one_that_stays_dead_however_fast_the_game_has_run)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n1 1 S DIE\n9 1 S KIL {Id B}\n"
         "5 2 + B\n5 2 S BEG {Time 200}\n9 2 S DIE\n");
    assert_answer(MATCHES, "DM-Test,,0,A B,2");
}

TEST(two_games_at_once_stay_apart)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n5 1 @ A 0,0,0\n"
         "1 2 + B\n1 2 S BEG {Time 900}\n5 2 S BEG {Time 904}\n"
         "2 3 + A\n2 3 @ A 0,0,0\n5 3 @ A 0,0,0\n");
    assert_answer("SELECT match_id, connection FROM match_connections", "1,1; 2,2; 3,3");
}

TEST(a_connection_that_only_shook_hands_saw_no_match)
{
    play("0 1 S HELLO_BOT {ServerFull True}\n1 2 S HELLO_BOT\n1 2 S NFO {Level DM-Test}\n");
    const struct outcome outcome = expect_status(GBTAPE("stats", TAPE, "--format", "json"), 0);
    assert_contains(outcome.out, "\"matches\": []");
    assert_contains(outcome.err, "no match was found");
}

TEST(a_control_connection_tells_places_and_scores_but_no_kills)
{
    play("0 1 S HELLO_CONTROL_SERVER\n0 1 S BEG {Time 1}\n0 1 S PLS {Id A} {Score 3} {Deaths 2}\n"
         "0 1 S PLR {Id A} {Name Ann} {Location 0,0,0}\n0 1 S PLR {Id S} {Spectator True}\n"
         "0.25 1 S BEG {Time 1.25}\n0.25 1 S PLR {Id A} {Location 60,0,0}\n");
    assert_answer("SELECT name, kills, deaths, distance, server_score, server_deaths, seen_distance"
                  " FROM player_stats",
                  "Ann,,,,3,2,60.0");
    assert_answer("SELECT count(*) FROM score_checks", "0");
}

TEST(a_player_keeps_the_name_it_joined_with)
{
    play("0 1 + A\n0 1 S JOIN {Id N} {Name Nomad}\n0 1 @ A 0,0,0 {Name A [ITEM: Flak]}\n"
         "0 2 + B\n0 2 S PLR {Id A} {Name A [PURSUE]}\n0 2 S PLR {Id N} {Name Nomad [HIT]}\n"
         "0 2 S PLR {Id M} {Name Nomad}\n");
    assert_answer("SELECT id, name FROM players", "A,A; B,B; N,Nomad; M,Nomad");
    assert_contains(GBTAPE_OK("stats", TAPE), "Nomad #2");
}

TEST(case_and_the_order_of_attributes_do_not_matter)
{
    play("0 1 + Map.A\n0 1 S beg {time 1}\n0 1 S slf {location 0,0,0} {botid map.a}\n"
         "0.1 1 S kil {damagetype xweapons.damtypeflakshell} {killer MAP.A} {ID N}\n");
    assert_answer("SELECT id, kills FROM player_stats", "Map.A,1; N,0");
    assert_answer("SELECT weapon FROM kills", "Flak Cannon");
}

TEST(an_id_is_unique_only_within_a_type_of_message)
{
    play("0 1 + A\n0 1 @ A 0,0,0 {Team 0}\n0 1 S TES {Id 0} {Team 0} {Score 5}\n"
         "0 1 S ATR {Id 0} {Result False}\n");
    assert_answer("SELECT count(*), server_score FROM players, team_stats USING (match_id)", "1,5");
}

TEST(lines_that_are_unknown_or_malformed_are_counted_and_mentioned)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n1 1 S HOOK\n1 1 S HOOK\n1 1 S LOST CHILD\n1 1 S DAM {Damage "
         "lots}\n"
         "1 1 S \n1 1 S DAM {Damage 3} {Mod added}\n1 1 C ADDRAY {Id x}\n");
    assert_contains(GBTAPE_OK("stats", TAPE), "not understood: 1 malformed DAM, 2 unknown HOOK\n");
    assert_answer("SELECT damage_taken FROM player_stats", "3");
}

TEST(numbers_that_no_game_sends_are_left_out)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n0.1 1 S UPD {Loc NaN,0,0}\n0.1 1 S UPD {Loc 1e300,1e300,0}\n"
         "0.1 1 S DAM {Damage 99999999999999999999}\n0.1 1 S BEG {Time 1e200}\n"
         "0.1 1 S PLS {Id A} {Score 1e30}\n0.25 1 @ A 30,0,0\n1 1 S BEG {Time 90000000}\n");
    assert_answer("SELECT distance, damage_taken, (SELECT sum(lines) FROM skipped_lines)"
                  " FROM player_stats",
                  "30.0,0,5");
}

TEST(a_flood_of_restarts_is_cut_off_and_mentioned)
{
    struct buffer script = {0};

    for (int i = 0; i < 20010; i++)
        buffer_printf(&script, "0\t1\tS\tGAMERESTART {Finished True}\n");
    buffer_printf(&script, "0\t2\tS\tBEG {Time 1}\n");
    import_text(TAPE, keep(&script).data);
    assert_answer("SELECT lines FROM skipped_lines", "10");
}

TEST(a_small_tape_of_endless_events_is_refused_with_the_limit)
{
    struct buffer script = {0};

    for (int i = 0; i < 300000; i++)
        buffer_append(&script, SPAN("0\t1\tS\tWAL\n"));
    import_text(TAPE, keep(&script).data);
    assert_contains(expect_status(GBTAPE("stats", TAPE), 2).err, "the limit is 2000000 facts");
    GBTAPE_OK("verify", TAPE);
}

/* Three matches with 2, 3 and 4 kills. The observer of A stays through all of them. */
static void play_three_matches(const char *tape, size_t chatter)
{
    struct buffer script = {0};

    buffer_printf(&script, "0 1 + A\n0 2 + B\n0 3 S HELLO_OBSERVER\n");
    for (int second = 0; second < 90; second++) {
        for (int connection = 1; connection <= 3; connection++) {
            buffer_printf(&script, "%d %d @ %c %d,0,0\n%d %d S VMS {Text %*s}\n", second,
                          connection, "ABA"[connection - 1], second * 10, second, connection,
                          (int)chatter, "");
            if (second % 30 == 29)
                buffer_printf(&script, "%d.5 %d S GAMERESTART {Finished True}\n", second,
                              connection);
        }
        if (second % 30 % 5 == 4 && second % 30 / 5 < 2 + second / 30)
            buffer_printf(&script, "%d.1 1 S KIL {Id B} {Killer A}\n%d.1 2 S DIE {Killer A}\n",
                          second, second);
    }
    play_to(tape, keep(&script).data);
}

TEST(a_tape_that_is_read_in_several_stretches_gives_the_figures_of_a_small_one)
{
    play_three_matches(TAPE, 0);
    const char *const small = GBTAPE_OK("stats", TAPE, "--format", "csv");
    ck_assert_int_eq(remove(TAPE), 0);
    play_three_matches(TAPE, 400000);
    ck_assert_str_eq(GBTAPE_OK("stats", TAPE, "--format", "csv"), small);
    assert_answer("SELECT count(*) FROM kills GROUP BY match_id", "2; 3; 4");
}

TEST(a_reaction_is_the_first_command_after_a_batch)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n0.002 1 C STOP\n0.1 1 C STOP\n0.25 1 @ A 0,0,0\n"
         "0.5 1 @ A 0,0,0\n0.504 1 C STOP\n0.75 1 @ A 0,0,0\n0.8 1 C STOP\n");
    assert_answer("SELECT reactions, reaction_median_ms, reaction_p99_ms FROM player_stats",
                  "3,4.0,50.0");
}

static const char *add_server_delay(const char *between)
{
    return format("0 1 + A\n%s%s4 1 S BEG {Time 102.25}\n4.25 1 S BEG {Time 102.5}\n",
                  stand(0, 2, 1, "A", "0,0,0"), between);
}

TEST(a_stretch_in_which_the_server_fell_behind_is_found)
{
    play(add_server_delay(""));
    assert_answer("SELECT game_time, seconds, seconds_lost FROM server_lags", "102.0,2.0,1.75");
}

TEST(a_batch_that_the_network_held_up_is_no_lag)
{
    play(format("0 1 + A\n%s2.7 1 S BEG {Time 102.25}\n2.7 1 S BEG {Time 102.5}\n%s",
                stand(0, 2, 1, "A", "0,0,0"), stand(2.75, 4, 1, "A", "0,0,0")));
    assert_answer("SELECT count(*) FROM server_lags", "0");
}

TEST(a_pause_is_no_lag)
{
    play(add_server_delay("2.1 1 S PAUSED\n3.9 1 S RESUMED\n"));
    assert_answer("SELECT count(*) FROM server_lags", "0");
}
