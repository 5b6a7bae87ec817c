#include "tests/analyze/script.h"

#define TWO_BOTS "0 1 + A\n0 2 + B\n0 1 @ A 0,0,0 {Health 100}\n0 2 @ B 9,0,0 {Health 100}\n"
#define ROCKET " {DamageType XWeapons.DamTypeRocket}"

TEST(a_dam_and_its_hit_are_one_blow_and_the_hit_names_an_unseen_attacker)
{
    play(TWO_BOTS "0.10 2 S DAM {Damage 30}" ROCKET "\n"
                  "0.12 1 S HIT {Id B} {Damage 30}" ROCKET " {WeaponName }\n");
    assert_answer("SELECT attacker_id, victim_id, damage, weapon FROM hits",
                  "1,2,30,Rocket Launcher");
    assert_answer("SELECT player_id, damage_dealt, damage_taken FROM opponent_stats",
                  "1,30,0; 2,0,30");
}

TEST(a_hit_on_oneself_is_not_damage_dealt)
{
    play(TWO_BOTS "0.1 1 S DAM {Damage 40}" ROCKET "\n0.1 1 S HIT {Id A} {Damage 40}" ROCKET "\n"
                  "0.2 1 S DAM {Damage 5} {DamageType Engine.Fell} {CausedByWorld True}\n");
    assert_answer("SELECT damage_dealt, self_damage, world_damage, damage_taken FROM player_stats"
                  " WHERE id = 'A'",
                  "0,40,5,45");
}

TEST(the_killing_blow_counts_in_full_and_its_overkill_apart)
{
    play(TWO_BOTS "0.05 2 S DAM {Damage 70}" ROCKET "\n0.05 1 S HIT {Id B} {Damage 70}" ROCKET "\n"
                  "0.2 2 S DAM {Damage 90}" ROCKET "\n0.2 2 S DIE {Killer A}\n"
                  "0.2 1 S HIT {Id B} {Damage 90}" ROCKET "\n0.2 1 S KIL {Id B} {Killer A}\n"
                  "0.25 1 @ A 0,0,0\n");
    assert_answer("SELECT damage_dealt, overkill, damage_per_kill, time_to_kill FROM player_stats"
                  " WHERE id = 'A'",
                  "160,60,160.0,0.15");
    assert_answer("SELECT damage_type, weapon FROM kills", ",Rocket Launcher");
}

TEST(a_dead_attacker_gets_the_kill_but_no_hit)
{
    play(TWO_BOTS "0.1 1 S DIE {Killer B}\n0.2 2 S DAM {Damage 100}" ROCKET "\n"
                  "0.2 2 S DIE {Killer A}\n0.2 1 S KIL {Id B} {Killer A}\n");
    assert_answer("SELECT kills, damage_dealt FROM player_stats WHERE id = 'A'", "1,0");
    assert_answer("SELECT attacker_id, told_attacker, is_fatal FROM hits", "1,0,1");
}

TEST(an_assist_is_damage_shortly_before_anothers_kill)
{
    play(TWO_BOTS "1 1 S HIT {Id N} {Damage 9}\n20 1 @ A 0,0,0\n20 1 S KIL {Id N} {Killer B}\n"
                  "25 1 S HIT {Id N} {Damage 9}\n28 1 S KIL {Id N} {Killer B}\n");
    assert_answer("SELECT assists FROM player_stats", "1; 0; ");
}

TEST(a_player_without_a_connection_has_unknown_totals_beside_what_was_seen)
{
    play(TWO_BOTS "0.1 1 S HIT {Id N} {Damage 9}\n0.2 1 S DAM {Damage 4} {Instigator N}\n");
    assert_answer("SELECT kills, damage_dealt, damage_taken, pickups, distance, times_stuck,"
                  " seen_damage_dealt, seen_damage_taken FROM player_stats WHERE id = 'N'",
                  "0,,,,,,4,9");
}

TEST(the_weapons_of_a_spawn_are_no_pickups)
{
    play("0 1 + A\n0 1 S IPK {Id Made.Up7} {Type XWeapons.AssaultRiflePickup}\n"
         "0 1 S IPK {Id Made.Up8} {Type XWeapons.ShieldGunPickup}\n"
         "0 1 S IPK {Id Map.Pack} {Type XPickups.ShieldPack} {Amount 50}\n0 1 @ A 0,0,0\n"
         "3 1 S IPK {Id Map.Gun} {Type XWeapons.AssaultRiflePickup} {Dropped True}\n");
    assert_answer("SELECT category FROM pickups", "armour; weapon");
}

TEST(a_weapon_that_lies_at_the_spawn_point_is_a_pickup)
{
    play("0 1 + A\n0 1 S INV {Id Map.Gun} {Location 0,0,0} {Type XWeapons.MinigunPickup}\n"
         "0 1 S IPK {Id Made.Up7} {Type XWeapons.AssaultRiflePickup}\n"
         "0 1 S IPK {Id Map.Gun} {Type XWeapons.MinigunPickup}\n0 1 @ A 0,0,0\n");
    assert_answer("SELECT item FROM pickups", "XWeapons.MinigunPickup");
}

TEST(a_mutators_pickups_are_classified_by_the_server_or_else_by_their_names)
{
    play("0 1 + A\n0 1 S MUT {Id Map.MutOdd} {Name MutOdd}\n"
         "0 1 S ITC {PickupType Odd.Crate} {ItemCategory Health}\n0 1 @ A 0,0,0\n"
         "1 1 S IPK {Type odd.crate}\n2 1 S IPK {Type ExplosiveAmmo.ExplosiveMinigunAmmoPickup}\n"
         "3 1 S IPK {Type XPickups.UDamagePack}\n4 1 S IPK {Type Odd.Thing}\n");
    assert_answer("SELECT category FROM pickups", "health; ammo; power-up; other");
    assert_answer("SELECT mutator FROM mutators", "MutOdd");
}

TEST(time_with_a_weapon_runs_until_the_next_or_until_death)
{
    play(
        "0 1 + A\n0 1 @ A 0,0,0 {Weapon Map.AssaultRifle}\n1 1 @ A 0,0,0 {Weapon Map.FlakCannon3}\n"
        "3 1 @ A 0,0,0\n3 1 S DIE\n9 1 @ A 0,0,0 {Weapon Map.AssaultRifle}\n10 1 @ A 0,0,0\n");
    assert_answer("SELECT weapon, seconds FROM weapon_time", "Assault Rifle,2.0; Flak Cannon,2.0");
}
