#include "tests/analyze/script.h"

#define TOTALS                                                                                     \
    "SELECT dialect, id, name, kills, deaths, damage_dealt, damage_taken, pickups, distance"       \
    " FROM player_stats JOIN matches USING (match_id) WHERE source = 'bot'"

TEST(ut3_has_a_killing_hit_without_a_victim_and_a_kil_with_the_wrong_weapon)
{
    play("0 1 + Bot_1\n0 2 + Bot_2\n0 1 @ Bot_1 0,0,0 {Weapon UTWeap_Enforcer_3}\n"
         "0 2 @ Bot_2 0,0,0\n"
         "0.1 1 S KIL {Id Bot_2} {DamageType UTDmgType_Enforcer} {Killer Bot_1}\n"
         "0.1 1 S HIT {Id None} {Damage 100} {DamageType UTDmgType_Rocket}\n"
         "0.11 2 S DAM {Damage 100} {DamageType UTDmgType_Rocket}\n"
         "0.11 2 S DIE {DamageType UTDmgType_Rocket} {DeathString `o} {Killer Bot_1}"
         " {DeathString Bot_2}\n"
         "0.2 1 S TEAMCHANGE } {SuccessTrue} {DesiredTeam 0}\n");
    assert_answer(TOTALS, "ut3,Bot_1,Bot_1,1,0,100,0,0,0.0; ut3,Bot_2,Bot_2,0,1,0,100,0,0.0");
    assert_answer("SELECT weapon FROM kills", "Rocket Launcher");
    assert_answer("SELECT attacker_id, victim_id, is_fatal FROM hits", "1,2,1");
}

TEST(ut3_has_three_shapes_of_pickup)
{
    play("0 1 + Bot_1\n"
         "0 1 S IPK {Id X_1} {InventoryId W_1} {Type Enforcer.WeaponPickup} {Dropped false}\n"
         "0 1 @ Bot_1 0,0,0\n"
         "1 1 S IPK {Id H_2} {Amount 5} {Type  UTPickupFactory_HealthVial} {Dropped false}\n"
         "2 1 S IPK {Id F_3} {InventoryId W_2} {Type UTWeap_FlakCannon} {Amount 10}\n"
         "3 1 S IPK {Id A_4} {Amount 8} {Type  UTAmmo_ShockRifle} {Dropped false}\n"
         "4 1 S IPK {Id V_5} {Amount 50} {Type  UTArmorPickup_Vest} {Dropped false}\n");
    assert_answer("SELECT category, item FROM pickups",
                  "health,UTPickupFactory_HealthVial; weapon,UTWeap_FlakCannon; "
                  "ammo,UTAmmo_ShockRifle; armour,UTArmorPickup_Vest");
}

TEST(udk_names_the_player_only_in_the_id_of_slf)
{
    play("0 1 S HELLO_BOT\n0 1 S BEG {Time 1}\n0 1 S SLF {Id SELF_Bot0} {Location 0,0,0} {Name U}\n"
         "0 1 S END\n0.1 1 S HIT {Id N} {Damage 5}\n0.1 1 S KIL {Id N} {Killer Bot0}\n");
    assert_answer(TOTALS, "udk,Bot0,U,1,0,5,0,0,0.0");
}

TEST(ue2_has_no_hits_so_damage_dealt_is_unknown)
{
    play("0 1 S HELLO_BOT\n0 1 S BEG {Time 1}\n0 1 S SLF {Id Bot0} {Location 0,0,0} {Name U}\n"
         "0 1 S END\n0.1 1 S DAM {Damage 5}\n0.1 1 S KIL {Id N} {Killer Bot0}\n");
    assert_answer(TOTALS, "ue2,Bot0,U,1,0,,5,0,0.0");
}

TEST(the_original_gamebots_has_no_greeting_and_nests_its_scores)
{
    play("0 1 S NFO {Gametype BotTeamGame} {Level DM-Stalwart}\n0 1 C INIT  {Name Old}  {Team 0}\n"
         "0 1 C \n0 1 S AIN {Id W1} {Class Botpack.Enforcer}\n0 1 S BEG {Time 1}\n"
         "0 1 S SLF {Id B} {Location 0,0,0} {Team 0}\n0 1 S NAV {Id P} {Location 90,0,0}\n"
         "0 1 S END\n0.1 1 C RUNTO {Target P}\n0.1 1 S AIN {Id W2} {Class Botpack.MedBox}\n"
         "0.1 1 S SEE {Id N} {Name New} {Team 1} {Location 5,5,5}\n"
         "0.2 1 S HIT {Id N} {Damage 17}\n0.2 1 S KIL {Id N} {Killer B}\n0.25 1 S BEG {Time 1.25}\n"
         "0.25 1 S SLF {Id B} {Location 80,0,0}\n"
         "0.25 1 S GAM {PlayerScores {B 1} {N 0} } {TeamScores {0 1} {1 0}} {HaveFlag False}\n");
    assert_answer(TOTALS, "original,B,Old,1,0,17,0,1,80.0");
    assert_answer("SELECT id, server_score, points_covered FROM player_stats", "B,1,1; N,0,");
    assert_answer("SELECT team, server_score FROM team_stats", "0,1; 1,0");
}

TEST(usarsim_gives_a_path_in_metres_and_little_else)
{
    play("0 1 S NFO {Gametype BotDeathMatch} {Level DM-USAR}\n0 1 C INIT {ClassName P2} {Name R}\n"
         "0 1 S SEN {Time 9.5} {Type GroundTruth} {Name GroundTruth} {Location 4.50,1.90,1.85}\n"
         "0.1 1 S SEN {Time 7} {Type Sonar} {Name F1 Range 4.56} {Name F2 Range 2.45}\n"
         "0.1 1 S SEN {Type INS} {Location 99,99,99}\n0.1 1 S NFO {StartPoses 1}\n"
         "0.2 1 S SEN {Time 9.7} {Type GroundTruth} {Location 4.80,2.30,1.85}\n"
         "0.3 1 S DIE {Killer DM-USAR.Viewer} {DamageType XWeapons.DamTypeAssaultBullet}\n");
    assert_answer(TOTALS, "usarsim,Robot1,R,,1,,,,0.5");
    assert_answer("SELECT cell_size FROM matches", "0.5");
}
