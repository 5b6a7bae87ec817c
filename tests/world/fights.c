/* Weapons, armour and items. */
#include "lib/world/rules/damage.h"
#include "tests/world/game.h"

struct duel {
    struct game_server *game;
    struct game_connection *shooter;
    struct game_connection *target;
};

/* They stand in the long corridor, `gap` apart, and the shooter faces the other. */
static struct duel begin_duel(const char *rules, enum weapon_kind weapon, int gap)
{
    struct game_server *const game = start_game(rules);
    struct game_connection *const shooter = join_at(game, "-2000,0,0", "");
    struct game_connection *const target = join_at(game, format("%d,0,0", gap - 2000), "");

    if (weapon != ASSAULT_RIFLE && weapon != SHIELD_GUN)
        tell(game, shooter, format("ADDINV {Type %s}", weapons[weapon].pickup_class));
    tell(game, shooter, format("CHANGEWEAPON {Id %s}", shooter->weapon_ids[weapon]));
    run_for(game, 0.7);
    take(shooter);
    take(target);
    return (struct duel){game, shooter, target};
}

static void shoot_for(const struct duel *duel, bool is_alt, double seconds)
{
    game_server_hear(duel->game, duel->shooter,
                     span_of(format("SHOOT {Target %s} {Alt %s}", duel->target->player->id,
                                    is_alt ? "True" : "False")));
    run_for(duel->game, seconds);
    game_server_hear(duel->game, duel->shooter, SPAN("STOPSHOOT"));
}

static const struct {
    enum weapon_kind weapon;
    bool is_alt;
    double held;
    const char *type;
    int least, most; /* of the last blow */
    int rounds;
} shots[] = {
    {SHIELD_GUN, false, 0.05, "ShieldImpact", 40, 40, 0},
    {ASSAULT_RIFLE, false, 1, "AssaultBullet", 7, 7, 6},
    {ASSAULT_RIFLE, true, 0.1, "AssaultGrenade", 55, 70, 1},
    {BIO_RIFLE, false, 0.05, "BioGlob", 30, 39, 1},
    {BIO_RIFLE, true, 0.6, "BioGlob", 60, 77, 3},
    {SHOCK_RIFLE, false, 0.05, "ShockBeam", 45, 45, 1},
    {SHOCK_RIFLE, true, 0.05, "ShockBall", 35, 45, 1},
    {LINK_GUN, false, 0.05, "LinkPlasma", 30, 30, 2},
    {LINK_GUN, true, 0.6, "LinkShaft", 9, 9, 5},
    {MINIGUN, false, 0.85, "MinigunBullet", 7, 8, 9},
    {MINIGUN, true, 0.6, "MinigunAlt", 14, 16, 3},
    {FLAK_CANNON, false, 0.05, "FlakChunk", 13, 13, 1},
    {FLAK_CANNON, true, 0.05, "FlakShell", 70, 90, 1},
    {ROCKET_LAUNCHER, false, 0.05, "Rocket", 70, 90, 1},
    {ROCKET_LAUNCHER, true, 2.4, "Rocket", 1, 90, 3},
    {LIGHTNING_GUN, false, 0.05, "SniperShot", 70, 70, 1},
    {SNIPER_RIFLE, false, 0.05, "ClassicSniper", 60, 60, 1},
    {REDEEMER, false, 0.05, "Redeemer", 200, 250, 1},
};

TEST_EACH(each_way_to_fire_deals_its_damage_and_uses_its_ammo, i, COUNT_OF(shots))
{
    const enum weapon_kind weapon = shots[i].weapon;
    const struct duel duel = begin_duel(DEATHMATCH, weapon, weapon == SHIELD_GUN ? 100 : 400);
    const int *const ammo = &duel.shooter->player->body.inventory
                                 .ammo[weapon][weapon == ASSAULT_RIFLE && shots[i].is_alt];
    const int before = *ammo;

    shoot_for(&duel, shots[i].is_alt, shots[i].held);
    ck_assert_int_eq(before - *ammo, shots[i].rounds);
    run_for(duel.game, 1);

    const char *const output = take(duel.target);
    const char *const first = strstr(output, "DAM ");
    ck_assert_ptr_nonnull(first);
    const long damage = strtol(attribute(first, "Damage"), NULL, 10);
    ck_assert_msg(damage >= shots[i].least && damage <= shots[i].most, "it dealt %ld", damage);
    assert_contains(attribute(first, "DamageType"), format(".DamType%s", shots[i].type));
}

TEST(a_beam_that_hits_a_shock_core_makes_a_combo)
{
    const struct duel duel = begin_duel(DEATHMATCH, SHOCK_RIFLE, 830);

    shoot_for(&duel, true, 0.3);
    tell(duel.game, duel.shooter,
         format("SHOOT {Target %s}", attribute(last_line(take(duel.shooter), "PRJ"), "Id")));
    run_for(duel.game, 0.4);
    assert_contains(last_line(take(duel.target), "DAM"), "DamTypeShockCombo");
    ck_assert_int_eq(duel.shooter->player->body.inventory.ammo[SHOCK_RIFLE][0], 15);
}

TEST(a_shot_leaves_at_most_45_degrees_from_where_the_bot_faces)
{
    const struct duel duel = begin_duel(DEATHMATCH, SHOCK_RIFLE, 400);

    tell(duel.game, duel.shooter, "TURNTO {Rotation 0,32768,0}");
    run_for(duel.game, 1);
    shoot_for(&duel, false, 0.05);
    assert_lacks(take(duel.target), "DAM");
}

/* Of 40 beams at a target 3,000 units away. */
static size_t hits_with_skill(int skill)
{
    const struct duel duel = begin_duel(DEATHMATCH, SHOCK_RIFLE, 3000);
    size_t hits = 0;

    duel.shooter->player->abilities.skill = skill;
    tell(duel.game, duel.shooter, "ADDINV {Type XWeapons.ShockRiflePickup}");
    for (int i = 0; i < 40; i++) {
        tell(duel.game, duel.target, "RESPAWN {StartLocation 1000,0,0}");
        shoot_for(&duel, false, 0.7);
        hits += count_occurrences(take(duel.shooter), "HIT ");
    }
    return hits;
}

TEST(the_server_aims_as_well_as_the_bots_skill)
{
    ck_assert_uint_eq(hits_with_skill(7), 40);
    ck_assert_uint_lt(hits_with_skill(1), 10);
}

TEST_EACH(armour_absorbs_in_three_layers, i, 4)
{
    static const struct {
        const char *pickups;
        int damage, health, armour;
    } cases[] = {
        {"ADDINV {Type XPickups.ShieldPack}", 40, 80, 30},
        {"ADDINV {Type XPickups.SuperShieldPack}", 40, 90, 70},
        {"ADDINV {Type XPickups.SuperShieldPack}\r\nADDINV {Type XPickups.ShieldPack}", 40, 100,
         110},
        {"ADDINV {Type XPickups.SuperShieldPack}\r\nADDINV {Type XPickups.ShieldPack}", 150, 50,
         50},
    };
    const struct duel duel = begin_duel(DEATHMATCH, ASSAULT_RIFLE, 400);
    struct player *const player = duel.target->player;

    tell(duel.game, duel.target, cases[i].pickups);
    damage_deal(duel.game->world, player,
                (struct blow){.type = &plain_damage, .damage = cases[i].damage});
    ck_assert_int_eq(player->body.health, cases[i].health);
    ck_assert_double_eq(player->body.armour, cases[i].armour);
}

TEST(a_raised_shield_stops_a_blow_from_the_front)
{
    const struct duel duel = begin_duel(DEATHMATCH, SHOCK_RIFLE, 400);

    tell(duel.game, duel.target,
         "CHANGEWEAPON {Id Storeys.ShieldGun}\r\nSHOOT {Alt True} {Location -2000,0,0}");
    run_for(duel.game, 1);
    shoot_for(&duel, false, 0.05);
    assert_contains(take(duel.target), "DAM {Damage 0} ");
}

TEST(a_team_mates_blow_does_no_damage)
{
    const struct duel duel = begin_duel(TEAM_GAME, SHOCK_RIFLE, 400);

    shoot_for(&duel, false, 0.05);
    assert_contains(take(duel.target), "DAM {Damage 0} ");
    assert_contains(take(duel.shooter), "HIT {Id Storeys.RemoteBot2} {Damage 0} ");
}

TEST(the_dead_drop_their_weapon_for_sixteen_seconds_and_spawn_at_once)
{
    const struct duel duel = begin_duel(DEATHMATCH, LIGHTNING_GUN, 400);

    shoot_for(&duel, false, 1.7);
    assert_contains(strstr(take(duel.target), "DIE {Killer Storeys.RemoteBot1}"), "SPW\r\n");
    run_for(duel.game, 15);
    assert_contains(last_line(take(duel.shooter), "INV"),
                    "{Dropped True} {Type XWeapons.AssaultRiflePickup}");
    run_for(duel.game, 1);
    take(duel.shooter);
    run_for(duel.game, 1);
    assert_lacks(take(duel.shooter), "Dropped True");
}

TEST(a_change_of_weapon_takes_time_and_stops_the_fire)
{
    const struct duel duel = begin_duel(DEATHMATCH, MINIGUN, 400);

    assert_contains(
        tell(duel.game, duel.shooter, "SHOOT\r\nCHANGEWEAPON {Id Storeys.AssaultRifle}"),
        "WUP {Id Storeys.Minigun} {PrimaryAmmo 150}");
    run_for(duel.game, 0.3);
    assert_lacks(take(duel.shooter), "CWP");
    run_for(duel.game, 0.3);
    const char *const output = take(duel.shooter);
    assert_contains(output, "CWP {Id Storeys.AssaultRifle} {PrimaryAmmo 100} {SecondaryAmmo 4}");
    assert_contains(last_line(output, "SLF"), "{Shooting False}");
}

TEST(a_box_of_explosive_ammo_goes_off_for_whoever_shot_it)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const shooter = join_at(game, "700,-100,0", "{Rotation 0,49152,0}");
    struct game_connection *const victim = join_at(game, "600,-800,0", "");

    tell(game, shooter, "SHOOT {Location 700,-800,0}");
    run_for(game, 1);
    assert_contains(last_line(take(victim), "DIE"),
                    "{Killer Storeys.RemoteBot1} {DamageType XWeapons.DamTypeRocket}");
    assert_contains(take(shooter), "NAV {Id Storeys.SouthEast} {Visible True} {ItemSpawned False}");
}

TEST(an_item_comes_back_after_thirty_seconds_unless_it_stays)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "0,-800,0", "");
    struct game_server *const team_game = start_game(TEAM_GAME);
    const struct game_connection *const first = join_at(team_game, "0,-800,0", "");
    const struct game_connection *const second = join_at(team_game, "0,-800,0", "");

    run_for(game, 29);
    assert_lacks(take(bot), "IPK");
    run_for(game, 1);
    assert_contains(take(bot), "IPK {Id Storeys.SouthItem} {InventoryId Storeys.ShockRifle}");
    ck_assert_int_eq(bot->player->body.inventory.ammo[SHOCK_RIFLE][0], 40);
    ck_assert_int_eq(first->player->body.inventory.ammo[SHOCK_RIFLE][0], 20);
    ck_assert_int_eq(second->player->body.inventory.ammo[SHOCK_RIFLE][0], 20);
}

TEST(a_health_pack_is_left_by_the_healthy_and_picked_by_hand_if_asked)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "-700,-800,0", "");

    tell(game, bot, "CONF {AutoPickupOff True}\r\nCHATTR {Health 90}");
    run_for(game, 0.5);
    assert_lacks(take(bot), "IPK");
    assert_contains(tell(game, bot, "PICK {Id Storeys.SouthWestItem}"),
                    "IPK {Id Storeys.SouthWestItem}");
    ck_assert_int_eq(bot->player->body.health, 100);
}
