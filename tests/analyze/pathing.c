#include "tests/analyze/script.h"

/* A square of points with links one way round it, and one across. */
#define SQUARE                                                                                     \
    "0 1 + A\n"                                                                                    \
    "0 1 S NAV {Id M.P} {Location 0,0,0}\n0 1 S INGP {Id M.Q}\n0 1 S INGP {Id M.R}\n"              \
    "0 1 S NAV {Id M.Q} {Location 300,0,0}\n0 1 S INGP {Id M.R}\n0 1 S INGP {Id M.P}\n"            \
    "0 1 S NAV {Id M.R} {Location 300,400,0}\n0 1 S INGP {Id M.S}\n"                               \
    "0 1 S NAV {Id M.S} {Location 0,400,0}\n"
#define STUCK "SELECT game_time, seconds, x FROM stuck"

TEST(distance_takes_in_updates_and_leaves_out_respawns_and_teleports)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n0.1 1 S UPD {Loc 30,40,0}\n0.25 1 @ A 60,0,0\n"
         "0.5 1 @ A 4000,0,0\n0.75 1 @ A 4000,0,20\n0.8 1 S DIE\n2 1 S SPW\n2 1 @ A 4100,0,0\n"
         "2.25 1 @ A 4100,5,0\n");
    assert_answer("SELECT life, game_start, game_end, kill_id, distance FROM lives",
                  "1,100.0,100.8,1,120.0; 2,102.0,102.25,,5.0");
    assert_answer("SELECT life || is_jump FROM positions", "11; 10; 10; 11; 10; 21; 20");
}

TEST(occupancy_adds_up_to_the_time_alive)
{
    play("0 1 + A\n0 1 @ A -1,0,0\n1 1 @ A 130,0,0\n3 1 @ A 130,0,0\n");
    assert_answer("SELECT x, y, seconds FROM occupancy", "-125.0,0.0,1.0; 125.0,0.0,2.0");
    assert_answer("SELECT seconds_alive, seconds_moving FROM player_stats", "3.0,1.0");
}

TEST(a_detour_is_set_against_the_shortest_route)
{
    play(SQUARE "0 1 @ A 0,0,0\n1 1 @ A 300,0,0\n2 1 @ A 300,400,0\n");
    assert_answer("SELECT walked, shortest FROM routes", "700.0,500.0");
    assert_answer("SELECT points_covered, points_percent, links_covered, links_percent, route_ratio"
                  " FROM player_stats",
                  "3,75.0,2,40.0,1.4");
}

TEST(links_are_directed)
{
    play(SQUARE "0 1 @ A 0,400,0\n1 1 @ A 300,400,0\n");
    assert_answer("SELECT links_covered, route_ratio FROM player_stats", "0,");
}

TEST(a_bot_that_is_told_to_move_and_does_not_is_stuck_on_a_link)
{
    play(format(SQUARE "0 1 C MOVE {FirstLocation 0 0 0}\n%s4.25 1 @ A 50,0,0\n",
                stand(0, 4, 1, "A", "150,0,0")));
    assert_answer(STUCK, "100.0,4.0,150.0");
    assert_contains(GBTAPE_OK("stats", TAPE, "--section", "stuck", "--format", "csv"),
                    ",Q,P,match:0:00,walk,0\n");
}

TEST(jumping_on_the_spot_is_still_stuck_until_death_ends_it)
{
    play(format(
        "0 1 + A\n0 1 C MOVE {FirstLocation 900,0,0}\n%s%s3 1 S UPD {Loc 5,0,55}\n3.1 1 S DIE\n",
        stand(0, 1, 1, "A", "0,0,0"), stand(1.25, 3, 1, "A", "5,0,55")));
    assert_answer(STUCK, "100.0,3.1,0.0");
}

static const char *const innocent_stays[] = {
    "",
    "0 1 C MOVE {FirstLocation 900,0,0}\n2.5 1 C STOP\n",
    "0 1 C MOVE {FirstLocation 900,0,0} {SecondLocation 10,0,0}\n",
    "0 1 C MOVE {FirstLocation 60,0,0}\n",
    "0 1 C MOVE {FirstLocation 900,0,0}\n1 1 S PAUSED\n1.5 1 C MOVE {FirstLocation 900,0,0}\n",
    "0 1 C MOVE {FirstLocation 900,0,0}\n1 1 S DIE\n1.1 1 S SPW\n",
};

TEST_EACH(a_bot_that_has_no_order_or_has_carried_it_out_is_not_stuck, i, COUNT_OF(innocent_stays))
{
    play(format("0 1 + A\n%s%s", innocent_stays[i], stand(0, 6, 1, "A", "0,0,0")));
    assert_answer("SELECT times_stuck FROM player_stats", "0");
}

TEST(walls_and_falls_are_counted_but_not_a_stop_at_the_edge)
{
    play("0 1 + A\n0 1 @ A 0,0,0\n1 1 S WAL {Id Map.Level}\n2 1 S FAL {Fell True}\n"
         "3 1 S FAL {Fell False}\n");
    assert_answer("SELECT wall_hits, falls FROM player_stats", "1,1");
}

TEST(a_goal_with_a_stray_space_is_where_the_server_takes_it_to_be)
{
    play(format("0 1 + A\n0 1 C MOVE {FirstLocation 100,900,0 }\n%s",
                stand(0, 5, 1, "A", "100,0,0")));
    assert_answer("SELECT times_stuck FROM player_stats", "0");
}
