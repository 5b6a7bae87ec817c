/* Habits on written-out matches, and advice on simulated ones with one weakness planted. */
#include "tests/analyze/script.h"

#define RIFLE "{Weapon XWeapons.AssaultRifle} "
#define FLAK "{Weapon XWeapons.FlakCannon} "

static void simulate(const char *tape, const char *weakness, const char *seed, const char *seconds)
{
    expect_status(RUN(build_path("arena"), "--transcript", "arena.tsv", "--weakness", weakness,
                      "--seed", seed, "--seconds", seconds),
                  0);
    GBTAPE_OK("import", tape, "arena.tsv");
}

static const char *const weaknesses[][3] = {
    {"aim", "accuracy", "It misses: "},
    {"weapon", "worse weapon", "It does not draw its better weapons: "},
    {"trigger", "first shot", "It is slow to fire: "},
    {"idle", "idle", "It stands idle for "},
};

TEST_EACH(a_planted_weakness_comes_first_with_moments_to_watch, i, COUNT_OF(weaknesses))
{
    simulate(TAPE, weaknesses[i][0], "1", "600");
    assert_answer("SELECT name, habit FROM advice WHERE rank = 1",
                  format("Sample1,%s", weaknesses[i][1]));
    const char *const text = GBTAPE_OK("stats", TAPE, "--player", "Sample1");
    assert_contains(text, format("1. %s", weaknesses[i][2]));
    assert_contains(text, "Watch match:");
    const char *const moment = strstr(text, "Watch match:") + strlen("Watch ");
    assert_contains(GBTAPE_OK("cat", TAPE, "--type", "BEG", "--from",
                              format("%.*s", (int)strcspn(moment, ",\n"), moment)),
                    "BEG");
}

TEST(two_bots_of_one_name_are_coached_apart)
{
    simulate("apart.db", "trigger", "1", "600");
    expect_status(RUN("sed", "-i", "s/{Name Sample[12]/{Name Twin/", "arena.tsv"), 0);
    GBTAPE_OK("import", TAPE, "arena.tsv");
    assert_answer("SELECT name, habit FROM verdicts WHERE name LIKE 'Twin%' AND rank IS NOT 2",
                  "Twin #1,first shot; Twin #2,");
    assert_lacks(GBTAPE_OK("stats", TAPE, "--player", "Twin #2"), "slow to fire");
    simulate("other.db", "none", "2", "60");
    assert_contains(GBTAPE_OK("stats", TAPE, "other.db", "--player", "Twin", "-s", "advice"),
                    "Twin #1 in match 1\n  1. It is slow to fire");
}

TEST(equal_bots_get_no_advice_in_a_match_or_a_season)
{
    simulate("1.db", "none", "1", "600");
    simulate("2.db", "none", "2", "600");
    ck_assert_uint_eq(count_occurrences(GBTAPE_OK("stats", "1.db", "--section", "advice"),
                                        "Nothing sets it clearly behind"),
                      4);
    ck_assert_uint_eq(count_occurrences(GBTAPE_OK("stats", "1.db", "2.db", "--section", "advice"),
                                        "Nothing sets it clearly behind"),
                      4);
}

TEST(a_minute_of_play_is_too_little_for_advice)
{
    simulate(TAPE, "trigger", "1", "60");
    assert_contains(GBTAPE_OK("stats", TAPE, "--player", "Sample1"), "too little play");
}

TEST(accuracy_is_hits_over_the_ammo_that_went)
{
    play("0 1 + A\n0 2 + B\n0 2 @ B 9,0,0\n0 1 @ A 0,0,0 " RIFLE "{PrimaryAmmo 50}\n"
         "1 1 @ A 0,0,0 " RIFLE "{PrimaryAmmo 42}\n"
         "1.1 1 S HIT {Id B} {Damage 7} {DamageType XWeapons.DamTypeAssaultBullet}\n"
         "1.5 1 S HIT {Id B} {Damage 7} {DamageType XWeapons.DamTypeAssaultBullet}\n"
         "2 1 @ A 0,0,0 " RIFLE "{PrimaryAmmo 90}\n3 1 @ A 0,0,0 " FLAK "{PrimaryAmmo 15}\n");
    assert_answer("SELECT weapon, shots, hits, accuracy FROM accuracy", "Assault Rifle,8,2,25.0");
}

#define HIT(time, damage, type)                                                                    \
    time " 1 S HIT {Id B} {Damage " damage "} {DamageType XWeapons.DamType" type "}\n"
#define HOLDS(time, weapon, ammo, is_alt)                                                          \
    time " 1 @ A 0,0,0 {Team 0} {Weapon M." weapon "} {PrimaryAmmo " ammo "} {AltFiring " is_alt   \
         "}\n"

static const char *const perfect_shots[][2] = {
    {HOLDS("0", "ShockRifle", "20", "False") HOLDS("0.25", "ShockRifle", "19", "True")
         HIT("0.4", "90", "ShockCombo") HOLDS("0.5", "ShockRifle", "15", "False"),
     "Shock Rifle,1,1"},
    {HOLDS("0", "BioRifle", "20", "False") HOLDS("1", "BioRifle", "16", "True")
         HOLDS("2.5", "BioRifle", "10", "True") HIT("2.6", "200", "BioGlob")
             HOLDS("3", "BioRifle", "10", "False") HOLDS("3.5", "BioRifle", "8", "True")
                 HIT("3.6", "58", "BioGlob"),
     "Bio Rifle,2,2"},
    {HOLDS("0", "AssaultRifle", "20", "False") HIT("0.1", "0", "AssaultBullet")
         HOLDS("0.25", "AssaultRifle", "19", "False"),
     "Assault Rifle,1,1"},
};

TEST_EACH(a_combo_a_glob_and_a_bullet_on_armour_are_each_one_shot_that_hit, i,
          COUNT_OF(perfect_shots))
{
    play(format("0 1 + A\n0 1 S PLR {Id B} {Team 1}\n%s", perfect_shots[i][0]));
    assert_answer("SELECT weapon, shots, hits FROM accuracy", perfect_shots[i][1]);
}

TEST(a_harmless_bullet_on_a_team_mate_is_a_miss)
{
    play(format("0 1 + A\n0 1 S PLR {Id B} {Team 0}\n%s", perfect_shots[2][0]));
    assert_answer("SELECT shots, hits FROM accuracy", "1,0");
}

TEST(the_translocator_is_no_better_weapon)
{
    play(format("0 1 + A\n0 1 S AIN {Type XWeapons.Translauncher}\n"
                "0 1 S IPK {Type XWeapons.Transpickup}\n%s5.1 1 S DIE {Killer B}\n",
                format("%s5 1 @ A 0,0,0 " RIFLE "{PrimaryAmmo 9} {Health 9}\n",
                       stand(0, 4.75, 1, "A", "0,0,0 " RIFLE "{PrimaryAmmo 9} {Health 99}"))));
    assert_answer("SELECT seconds_worse_weapon, lost_with_starting_weapon FROM habit_stats",
                  "0.0,1");
}

TEST(time_with_a_worse_weapon_or_an_empty_one_is_counted)
{
    play(format("0 1 + A\n%s1.9 1 S IPK {Type XWeapons.FlakCannonPickup}\n%s%s%s",
                stand(0, 1.75, 1, "A", "0,0,0 " RIFLE "{PrimaryAmmo 9}"),
                stand(2, 4.75, 1, "A", "0,0,0 " RIFLE "{PrimaryAmmo 9} {Adrenaline 100}"),
                stand(5, 5.75, 1, "A", "0,0,0 " FLAK "{PrimaryAmmo 1} {UDamageTime 106}"),
                stand(6, 8, 1, "A", "0,0,0 " FLAK "{PrimaryAmmo 0} {UDamageTime 106}")));
    assert_answer("SELECT seconds_no_ammo, seconds_full_adrenaline, seconds_double_damage"
                  " FROM habit_stats",
                  "2.0,3.0,1.0");
    assert_answer("SELECT game_time, seconds FROM episodes WHERE kind = 'worse weapon'",
                  "102.0,3.0");
}

#define SEES_B(time, more)                                                                         \
    time " 1 S BEG {Time 10" time "}\n" time " 1 S SLF {BotId A} {Location 0,0,0} " RIFLE more     \
         "\n" time " 1 S PLR {Id B} {Location 30,40,0}\n" time " 1 S END\n"

#define LOST_FIGHT                                                                                 \
    "0 1 + A\n0 1 @ A 0,0,0 {Name A [ITEM]} {Health 80}\n" SEES_B(                                 \
        "1", "{Name A [PURSUE]} {Health 80} {Armor 50}")                                           \
        SEES_B("2",                                                                                \
               "{Name A [PURSUE]} {Health 20} {Armor 0}") "2.1 1 C SHOOT {Location 30,40,0}\n"     \
                                                          "2.5 1 S DIE {Killer B}\n"               \
                                                          "3 1 S BEG {Time 103}\n"

TEST(a_fight_has_what_the_bot_entered_and_lost_it_with)
{
    play(LOST_FIGHT);
    assert_answer("SELECT outcome, seconds_to_shot, weapon, health, armour, last_health,"
                  " last_armour, had_only_starting_weapons FROM fights",
                  "lost,1.0,Assault Rifle,80,50,20,0,1");
    assert_answer("SELECT state, seconds, deaths FROM state_stats ORDER BY state",
                  "ITEM,1.0,0; PURSUE,1.0,1");
}

TEST(ticks_sightings_and_commands_join_by_player_and_batch)
{
    play(LOST_FIGHT);
    assert_answer("SELECT batch, health, state, distance, type, commands.y FROM ticks"
                  " JOIN sightings USING (player_id, batch) JOIN commands USING (player_id, batch)",
                  "3,20,PURSUE,50.0,SHOOT,40.0");
    GBTAPE_OK("sql", TAPE, "--save", "facts.db");
    ck_assert_str_eq(RUN("sqlite3", "facts.db", "SELECT count(*), typeof(health) FROM ticks").out,
                     "3|integer\n");
}

TEST(a_stuck_episode_names_what_its_link_takes)
{
    play(
        format("0 1 + A\n0 1 S NAV {Id M.Low} {Location 0,0,0}\n0 1 S INGP {Id M.High} {Flags 9}\n"
               "0 1 S NAV {Id M.High} {Location 400,0,90}\n0 1 C MOVE {FirstLocation 400,0,90}\n%s",
               stand(0, 5, 1, "A", "10,0,0")));
    assert_contains(GBTAPE_OK("stats", TAPE, "--section", "stuck"), "jump");
}
