/* Flags, scores, and how a match ends. */
#include "tests/world/game.h"

static void run_to(struct game_server *game, struct game_connection *bot, int x)
{
    game_server_hear(game, bot, span_of(format("MOVE {FirstLocation %d,0,0}", x)));
    run_for(game, fabs(bot->player->body.place.x - x) / 440 + 0.6);
}

TEST(a_capture_scores_and_the_last_one_ends_the_match_before_any_batch_shows_it)
{
    struct game_server *const game = start_game("{Gametype BotCTFGame} {GoalTeamScore 2}" BASES);
    struct game_connection *const bot = join_at(game, "1400,0,0", "{Team 0}");
    struct game_connection *const control = game_server_open(game, CONNECTION_CONTROL);

    tell(game, control, "STARTPLRS");
    run_to(game, bot, 2000);
    assert_contains(last_line(take(bot), "FLG"), "{Team 1} {State Held} {Visible True}");
    run_to(game, bot, -2000);
    run_for(game, 1.5);
    const char *const output = take(bot);
    assert_contains(output, "TES {Id 0} {Team 0} {Score 1}");
    assert_contains(output, "PLS {Id Storeys.RemoteBot1} {Score 15}");
    run_to(game, bot, 2000);
    run_to(game, bot, -2000);
    ck_assert(game_server_is_over(game) && game_connection_is_closed(bot));
    assert_lacks(take(bot), "{Team 0} {Score 2}");
    assert_contains(take(control), "TES {Id 0} {Team 0} {Score 2}");
}

TEST_EACH(a_dropped_flag_goes_home_at_its_teams_touch_or_in_time, is_touched, 2)
{
    struct game_server *const game = start_game(FLAG_GAME);
    struct game_connection *const thief = join_at(game, "2000,0,0", "{Team 0} {ManualSpawn True}");
    struct game_connection *const owner = join_at(game, "-700,0,0", "{Team 1}");

    run_to(game, thief, 700);
    tell(game, thief, "QUIT");
    run_for(game, 20);
    assert_contains(last_line(take(owner), "FLG"), "{Team 1} {State Dropped} {Visible True}");
    if (is_touched)
        run_to(game, owner, 700);
    else
        run_for(game, 5.5);
    assert_contains(last_line(take(owner), "FLG"), "{Team 1} {State home}");
    ck_assert_int_eq(owner->player->score, is_touched ? 3 : 0);
}

TEST(nobody_scores_while_the_own_flag_is_away)
{
    struct game_server *const game = start_game(FLAG_GAME);
    struct game_connection *const red = join_at(game, "2000,0,0", "{Team 0}");

    join_at(game, "-2000,0,0", "{Team 1}");
    run_to(game, red, -2000);
    ck_assert_int_eq(game->world->team_scores[0], 0);
    ck_assert_ptr_eq(game->world->flags[1].holder, red->player);
}

TEST(the_translocator_takes_a_bot_to_its_beacon_and_leaves_the_flag)
{
    struct game_server *const game = start_game(FLAG_GAME);
    struct game_connection *const bot = join_at(game, "2000,0,0", "{Team 0} {Rotation 0,32768,0}");

    tell(game, bot, "CHANGEWEAPON {Id Storeys.TransLauncher}\r\nSHOOT {Location 1200,0,-44}");
    run_for(game, 2);
    tell(game, bot, "SHOOT {Alt True}");
    run_for(game, 0.5);
    ck_assert_double_lt(vector_distance(bot->player->body.place, (struct vector){1200, 0, 0}), 100);
    ck_assert_int_eq(game->world->flags[1].state, FLAG_DROPPED);
}

TEST(built_in_teams_play_the_flag)
{
    struct game_server *const game = start_game(FLAG_GAME);

    game_server_add_opponents(game, 4, NULL, 0);
    run_for(game, 900);
    ck_assert_int_gt(game->world->team_scores[0], 0);
    ck_assert_int_gt(game->world->team_scores[1], 0);
}

TEST(a_tie_goes_to_overtime_and_the_time_limit_is_on_the_wall)
{
    struct game_server *const game =
        start_game("{Gametype BotTeamGame} {GoalTeamScore 0} {TimeLimit 10}");
    struct game_connection *const bot = join_at(game, "700,0,0", "");

    run_for(game, 20);
    ck_assert(!game_server_is_over(game));
    ck_assert_double_eq_tol(game->world->ends_at, 11, 1e-9);
    assert_contains(tell(game, bot, "RESPAWN"), "FIN\r\nDIE {Killer None}");
    ck_assert_int_eq(game->world->team_scores[0], -1);
}

TEST(the_frag_limit_ends_a_deathmatch)
{
    struct game_server *const game =
        start_game("{Gametype BotDeathMatch} {FragLimit 3} {TimeLimit 20}");

    game_server_add_opponents(game, 2, NULL, 0);
    run_for(game, 600);
    ck_assert(game_server_is_over(game));
    ck_assert_double_eq(fmax(game->world->players[0].score, game->world->players[1].score), 3);
}

TEST(a_restart_kills_everyone_and_resets_the_scores)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "700,0,0", "");

    tell(game, bot, "RESPAWN");
    tell(game, game_server_open(game, CONNECTION_CONTROL), "CONFGAME {Restart True}");
    run_for(game, 2);
    const char *const output = take(bot);
    assert_contains(output, "GAMERESTART {Started True}\r\nDIE {Killer None}");
    assert_contains(strstr(output, "SPW"), "GAMERESTART {Finished True}");
    assert_contains(output, "{Score 0} {Deaths 0}");
}
