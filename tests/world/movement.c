/* How a player moves, with the game's numbers. */
#include "tests/world/game.h"

static double highest_within(struct game_server *game, const struct game_connection *bot,
                             double seconds)
{
    double highest = -INFINITY;

    for (int tick = 0; tick < seconds * TICKS_PER_SECOND; tick++) {
        game_server_tick(game);
        highest = fmax(highest, bot->player->body.place.z);
    }
    return highest;
}

static void assert_at(const struct game_connection *bot, struct vector place)
{
    const struct vector actual = bot->player->body.place;

    ck_assert_msg(vector_distance(actual, place) < 30, "it is at %.0f,%.0f,%.0f", actual.x,
                  actual.y, actual.z);
}

TEST(a_run_takes_a_fifth_of_a_second_to_reach_440_and_ends_at_once)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "-700,0,0", "");

    tell(game, bot, "MOVE {FirstLocation 0,0,0}");
    run_for(game, 0.1);
    ck_assert_str_eq(attribute(last_line(take(bot), "UPD"), "Vel"), "204.80,0.00,0.00");
    run_for(game, 0.15);
    ck_assert_str_eq(attribute(last_line(take(bot), "UPD"), "Vel"), "440.00,0.00,0.00");
    run_for(game, 1.55);
    ck_assert_str_eq(attribute(last_line(take(bot), "UPD"), "Vel"), "0.00,0.00,0.00");
    assert_at(bot, (struct vector){0, 0, 0});
}

TEST_EACH(settings_change_the_top_speed, i, 3)
{
    static const char *const cases[][2] = {{"SETWALK {Walk True}", "176.00,0.00,0.00"},
                                           {"SETCROUCH {Crouch True}", "176.00,0.00,0.00"},
                                           {"CONF {SpeedMultiplier 2}", "880.00,0.00,0.00"}};
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "-700,0,0", "");

    tell(game, bot, format("%s\r\nCMOVE", cases[i][0]));
    run_for(game, 1);
    ck_assert_str_eq(attribute(last_line(take(bot), "UPD"), "Vel"), cases[i][1]);
}

TEST_EACH(a_jump_is_as_high_as_in_the_game, i, 4)
{
    static const struct {
        const char *command;
        double height;
    } cases[] = {{"JUMP", 60.8},
                 {"JUMP {Force 9999}", 60.8},
                 {"JUMP {DoubleJump True}", 142},
                 {"DODGE {Direction 1,0,0}", 23}};
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "-700,0,0", "");

    tell(game, bot, cases[i].command);
    ck_assert_double_eq_tol(highest_within(game, bot, 2), cases[i].height, 0.5);
    assert_contains(take(bot), "LAND {HitNormal 0.00,0.00,1.00}");
}

TEST(a_wall_stops_a_bot_that_runs_off_the_graph)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "1400,0,0", "");

    tell(game, bot, "MOVE {FirstLocation 1400,-3000,0}");
    run_for(game, 2.5);
    const char *const output = take(bot);
    assert_at(bot, (struct vector){1400, -160, 0});
    ck_assert_uint_eq(count_occurrences(output, "WAL "), 5);
    ck_assert_str_eq(attribute(last_line(output, "WAL"), "Normal"), "0.00,1.00,0.00");
}

TEST_EACH(a_link_that_needs_a_jump_holds_a_bot_until_it_jumps, i, 2)
{
    static const struct {
        const char *from, *jump;
        struct vector to;
    } cases[] = {{"-700,-800,0", "JUMP", {0, -800, 0}},
                 {"700,-800,0", "JUMP {DoubleJump True}", {700, -1200, 90}}};
    const struct vector to = cases[i].to;
    const char *const move = format("MOVE {FirstLocation %f,%f,%f}", to.x, to.y, to.z);
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, cases[i].from, "");

    tell(game, bot, move);
    run_for(game, 3);
    ck_assert_double_gt(vector_distance(bot->player->body.place, to), 80);
    tell(game, bot, format("%s\r\n%s", cases[i].jump, move));
    run_for(game, 3);
    assert_at(bot, to);
}

TEST_EACH(a_ramp_a_drop_a_pad_and_a_teleporter_lead_to_another_storey, i, 4)
{
    static const struct {
        const char *from, *towards;
        struct vector end;
    } cases[] = {{"-1400,0,0", "-1400,900,500", {-1400, 900, 500}},
                 {"0,0,500", "700,0,0", {700, 0, 0}},
                 {"700,0,0", "700,400,0", {700, 900, 500}},
                 {"0,-800,0", "0,-1300,0", {0, 1400, 500}}};
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, cases[i].from, "");

    tell(game, bot, format("MOVE {FirstLocation %s}", cases[i].towards));
    run_for(game, 5);
    assert_at(bot, cases[i].end);
}

TEST(a_lift_carries_a_bot_up_and_comes_back)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "-700,400,0", "");

    tell(game, bot, "MOVE {FirstLocation -700,650,0}");
    run_for(game, 2);
    const char *const ride = take(bot);
    assert_contains(ride, "{IsMoving True}");
    assert_contains(ride, "NAV {Id Storeys.Lift} {Location -700.00,650.00,500.00}");
    tell(game, bot, "MOVE {FirstLocation -700,900,500}");
    run_for(game, 5);
    assert_at(bot, (struct vector){-700, 900, 500});
    ck_assert_double_eq(game->world->lift_rises[0], 0);
}

TEST(only_a_long_fall_hurts)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "1400,0,0", "");

    bot->player->body.ground = NULL;
    bot->player->body.place.z = 850;
    run_for(game, 3);
    assert_lacks(take(bot), "DAM");
    bot->player->body.ground = NULL;
    bot->player->body.place.z = 2060;
    run_for(game, 3);
    assert_contains(take(bot), "DAM {Damage 51} {DamageType Engine.Fell}");
}

TEST_EACH(no_orders_take_a_player_off_the_floor, seed, 3)
{
    static const char *const commands[] = {
        "MOVE", "MOVE", "MOVE", "JUMP {DoubleJump True}", "DODGE {Double True}", "RESPAWN"};
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "0,0,1", "");
    struct rng rng = {(uint64_t)seed};
    int outside = 0;

    for (int i = 0; i < 400; i++) {
        const char *const command = commands[rng_below(&rng, COUNT_OF(commands))];
        const int x = (int)rng_below(&rng, 5000) - 2500;
        const int y = (int)rng_below(&rng, 4000) - 2000;
        const int z = (int)rng_below(&rng, 1000) - 200;

        tell(game, bot,
             format("%s {FirstLocation %d,%d,%d} {StartLocation %d,%d,%d} {Direction %d,%d,0}",
                    command, x, y, z, x, y, z, x, y));
        run_for(game, 0.7);

        const struct floor_query query = {bot->player->body.place, STEP_HEIGHT, 0, NOWHERE,
                                          game->world->lift_rises};
        outside += floor_find(&game->world->map->floor, &query).patch == NULL;
    }
    ck_assert_int_eq(outside, 0);
}

TEST(a_built_in_player_finds_every_weapon)
{
    struct game_server *const game = start_game(DEATHMATCH);

    game_server_add_opponents(game, 1, NULL, 0);
    run_for(game, 120);

    const struct body *const body = &game->world->players[0].body;
    ck_assert(body->inventory.has[FLAK_CANNON] && body->inventory.has[ROCKET_LAUNCHER] &&
              body->inventory.has[SHOCK_RIFLE] && body->inventory.has[MINIGUN]);
    ck_assert_double_gt(body->armour, 0);
}
