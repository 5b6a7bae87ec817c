#include "tests/analyze/script.h"

#define TEAMS "0 1 + A\n0 2 + B\n0 1 @ A 0,0,0 {Team 0}\n0 2 @ B 900,0,0 {Team 1}\n"
#define EVENTS                                                                                     \
    "SELECT event, o.team, p.id FROM objectives AS o LEFT JOIN players AS p USING (player_id)"     \
    " ORDER BY o.rowid"

#define BOX                                                                                        \
    "0 1 + A\n0 1 S NAV {Id M.Spot} {Location 0,0,0} {Item M.Box}"                                 \
    " {ItemClass ExplosiveAmmo.ExplosiveRocketAmmoPickup}\n"
#define EXPLOSIONS                                                                                 \
    "SELECT item_id, instigator_id, evidence, player_id, damage FROM inferred_explosions"          \
    " LEFT JOIN inferred_explosion_victims USING (explosion_id)"

TEST(a_flag_from_held_to_home_is_a_capture_by_whoever_was_seen_with_it)
{
    play(TEAMS "1 1 S FLG {Id F} {Team 1} {State home}\n1 2 S FLG {Id F} {Team 1} {State Home}\n"
               "2 2 S FLG {Id F} {Team 1} {State Held}\n"
               "2.1 1 S FLG {Id F} {Team 1} {State held} {Holder A}\n"
               "3 1 S FLG {Id F} {Team 1} {State Home}\n3.1 2 S FLG {Id F} {Team 1} {State Home}\n"
               "4 1 S FIN\n");
    assert_answer(EVENTS, "take,0,A; capture,0,A");
    assert_answer("SELECT team, captures FROM team_stats", "0,1; 1,0");
    assert_answer("SELECT name, outcome FROM results", "A,win; B,loss");
}

TEST(a_flag_from_dropped_to_home_is_a_return)
{
    play(TEAMS "1 1 S FLG {Id F} {Team 1} {State Held}\n"
               "2 1 S FLG {Id F} {Team 1} {State Dropped} {Location 950,0,0}\n"
               "3 2 @ B 940,0,0\n3 1 @ A 0,0,0\n3 1 S FLG {Id F} {Team 1} {State Home}\n");
    assert_answer(EVENTS, "drop,0,; return,1,B");
}

#define SCORE(time, points) time " 2 S TES {Team 0} {Score " points "}\n"

/* Nobody sees who carries the blue flag, nor how red C dies just before it is home. */
static const char *const unseen_deaths[][2] = {
    {"2.9 2 S KIL {Id C} {Killer None}\n", "take,0,; drop,0,; return,1,"},
    {"2.9 2 S KIL {Id C} {Killer B}\n", "take,0,; capture,0,"},
    {SCORE("1", "0") "2.9 2 S KIL {Id C} {Killer B}\n" SCORE("4", "0"),
     "take,0,; drop,0,; return,1,"},
    {SCORE("1", "0") "2.9 2 S KIL {Id C} {Killer None}\n" SCORE("4", "1"), "take,0,; capture,0,"},
};

TEST_EACH(a_flag_that_goes_home_as_a_carrier_dies_is_a_capture_if_the_score_rises, i,
          COUNT_OF(unseen_deaths))
{
    play(format(TEAMS "0 2 S PLR {Id C} {Team 0}\n1 2 S FLG {Id F} {Team 1} {State Home}\n"
                      "2 2 S FLG {Id F} {Team 1} {State Held}\n%s"
                      "3 2 S FLG {Id F} {Team 1} {State Home}\n",
                unseen_deaths[i][0]));
    assert_answer(EVENTS, unseen_deaths[i][1]);
}

TEST(a_ball_belongs_to_the_team_of_its_holder)
{
    play(TEAMS "1 1 S BOM {Id Ball} {State Home}\n2 1 S BOM {Id Ball} {State Held} {Holder A}\n"
               "3 1 S BOM {Id Ball} {State Held} {Holder B}\n4 1 S BOM {Id Ball} {State Home}\n");
    assert_answer(EVENTS, "take,0,A; drop,0,A; take,1,B; capture,1,B");
}

TEST(domination_points_change_hands_and_there_are_no_scores_to_check)
{
    play(TEAMS "0 1 S NAV {Id D} {Location 0,0,0} {DomPoint True}\n"
               "1 1 S BEG {Time 101}\n1 1 S NAV {Id D} {DomPointController 255}\n2 1 @ A 20,0,0\n"
               "2 1 S BEG {Time 102}\n2 1 S NAV {Id D} {DomPointController 0}\n"
               "3 2 S DOM {Id D} {Controller 255}\n");
    assert_answer(EVENTS, "capture,0,A; neutral,,");
    assert_answer("SELECT count(*) FROM score_checks", "0");
}

TEST(a_blow_beside_a_box_that_is_too_hard_for_its_weapon_is_an_explosion)
{
    play(BOX "0 1 @ A 50,0,0\n"
             "0.1 1 S DAM {Damage 300} {DamageType XWeapons.DamTypeRocket} {Instigator N}\n");
    assert_answer(EXPLOSIONS, "M.Box,2,blast,1,300");
    assert_contains(GBTAPE_OK("stats", TAPE), "Ammo explosions (inferred)");
}

TEST(a_box_that_is_seen_afterwards_did_not_explode)
{
    play(BOX "0 1 @ A 50,0,0\n0.1 1 S DAM {Damage 180} {DamageType XWeapons.DamTypeRocket}\n"
             "1 1 S BEG {Time 101}\n1 1 S NAV {Id M.Spot} {ItemSpawned True}\n");
    assert_answer(EXPLOSIONS, "");
}

TEST(a_projectile_is_traced_by_its_course_as_its_origin_is_where_the_shooter_stands)
{
    play(BOX "0 1 @ A 0,900,0\n"
             "0 1 S PRJ {Id R1} {Velocity 1000,0,0} {Location 100,0,0} {Origin -300,0,0}"
             " {Type XWeapons.RocketProj}\n30 1 @ A 0,900,0\n"
             "30 1 S PRJ {Id R2} {Velocity 600,0,800} {Location 60,0,80} {Origin 0,900,0}"
             " {Type XWeapons.RocketProj}\n");
    assert_answer(EXPLOSIONS, "M.Box,1,projectiles,,");
    assert_answer("SELECT game_time FROM inferred_explosions", "129.9");
}

TEST_EACH(a_box_that_vanishes_exploded_unless_it_was_picked_up, was_picked_up, 2)
{
    play(format(BOX "0 1 @ A 900,0,0\n1 1 S BEG {Time 101}\n"
                    "1 1 S NAV {Id M.Spot} {ItemSpawned True}\n1 1 S END\n%s"
                    "1.25 1 S BEG {Time 101.25}\n1.25 1 S NAV {Id M.Spot} {ItemSpawned False}\n",
                was_picked_up ? "1.2 1 S IPK {Id M.Box}\n" : ""));
    assert_answer(EXPLOSIONS, was_picked_up ? "" : "M.Box,,vanished,,");
}
