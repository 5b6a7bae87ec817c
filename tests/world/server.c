/* What the server says, and to whom. */
#include "lib/protocol/vocabulary.h"
#include "lib/world/server/happenings.h"
#include "tests/world/game.h"

/* Fails at a type or an attribute that the real server does not have, or always has. */
static void assert_in_vocabulary(struct span lines, unsigned connection)
{
    for (struct span line; span_cut(&lines, '\n', &line);) {
        const struct vocabulary_entry *const entry =
            vocabulary_find(SIDE_SERVER, message_type(line), connection);
        struct known_attribute known;
        struct span rest = line;

        if (entry == NULL)
            ck_abort_msg("no such message: %.*s", SPAN_ARGS(line));
        for (struct attribute each; message_next_attribute(&rest, &each);)
            if (!vocabulary_find_attribute(entry, each.name, &known))
                ck_abort_msg("no %.*s in the real %.*s", SPAN_ARGS(each.name), SPAN_ARGS(line));
        const struct known_attributes *const all = vocabulary_attributes(entry);
        for (size_t i = 0; i < all->count; i++)
            if (!all->items[i].is_optional && !message_find(line, all->items[i].name, &rest))
                ck_abort_msg("%.*s is missing from %.*s", SPAN_ARGS(all->items[i].name),
                             SPAN_ARGS(line));
    }
}

TEST(every_line_of_a_busy_match_is_one_that_the_real_server_has)
{
    static const char *const commands[] = {"MOVE {FirstLocation 0,-1300,0}",
                                           "MOVE {FirstLocation -700,650,0}",
                                           "CMOVE",
                                           "JUMP",
                                           "ROTATE {Amount 9000}",
                                           "SHOOT {Alt True}",
                                           "SHOOT",
                                           "CHANGEWEAPON {Id Storeys.ShieldGun}",
                                           "CHANGEWEAPON {Id best}",
                                           "THROW",
                                           "ADDINV {Type XWeapons.BioRiflePickup}",
                                           "ADDINV {Type XPickups.UDamagePack}",
                                           "GETITC {Type XWeapons.LinkAmmoPickup}",
                                           "GETPATH {Id p} {Target Storeys.Ledge}",
                                           "CHECKREACH {Id c} {Target Storeys.West}",
                                           "TRACE {Id t} {To 0,0,0}",
                                           "FTRACE {Id f} {From 1,1,1} {To 0,0,0}",
                                           "CHANGETEAM {Team 1} {Id Storeys.RemoteBot5}",
                                           "CHANGETEAM {Team 0}",
                                           "PING",
                                           "GETMAPS",
                                           "GETPLRS",
                                           "MESSAGE {Text hi} {Global True}",
                                           "SENDCTRLMSG {Type x} {PS1 y} {SendAll True}",
                                           "CONF {Name N}"};
    struct game_server *const game = start_game(FLAG_GAME);
    struct rng rng = {1};

    game_server_add_opponents(game, 4, NULL, 0);
    struct game_connection *const bot = join_at(game, "700,0,0", "{AutoTrace True}");
    struct game_connection *const control = game_server_open(game, CONNECTION_CONTROL);
    game_server_hear(game, control, SPAN("STARTPLRS"));
    for (int i = 0; i < 600; i++) {
        game_server_hear(game, i % 4 == 0 ? control : bot,
                         span_of(commands[rng_below(&rng, COUNT_OF(commands))]));
        if (i % 5 == 0)
            game_server_make_happen(game, bot, (enum happening)rng_below(&rng, HAPPEN_MAP_CHANGE),
                                    SPAN("Odd {name}"));
        run_for(game, 0.25);
        game_server_make_happen(game, bot, HAPPEN_RESUME, SPAN(""));
        assert_in_vocabulary(game_connection_take_output(bot), ON_BOT);
        assert_in_vocabulary(game_connection_take_output(control), ON_CONTROL);
    }
    ck_assert_int_gt(game->world->tick, 2000);
}

TEST(the_handshake_is_the_tapes_with_what_bots_need_added)
{
    struct game_server *const game =
        start_game(DEATHMATCH "\nITC {PickupType XPickups.HealthPack} {Odd 1}");

    join_at(game, "0,-800,0", "{Name Ada}");
    const char *const handshake = tell(game, game_server_open(game, CONNECTION_BOT), "READY");
    assert_contains(handshake, "SITC\r\nITC {PickupType XPickups.HealthPack} {Odd 1}\r\n");
    ck_assert_uint_eq(count_occurrences(handshake, "{PickupType XPickups.HealthPack}"), 1);
    assert_contains(handshake, "ITC {InventoryType XWeapons.ShieldGun}");
    assert_contains(handshake, "{ItemClass XWeapons.ShockRiflePickup} {ItemSpawned False}");
    assert_contains(handshake, "{LiftExit True} {Mover Storeys.Mover1000}");
    assert_contains(handshake, "SMOV\r\nMOV {Id Storeys.Mover1000}");
    assert_contains(
        handshake,
        "SPLR\r\nPLR {Id Storeys.RemoteBot1} {Spectator False} {Name Ada} {Team 255}\r\nEPLR");
}

TEST(a_player_is_seen_from_the_corner_of_the_eye_and_an_item_is_not)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "700,0,0", "");

    join_at(game, "700,-700,0", "");
    const char *const sideways = take(bot);
    assert_contains(sideways, "PLR {Id Storeys.RemoteBot2}");
    assert_lacks(sideways, "INV ");
    tell(game, bot, "TURNTO {Target Storeys.RemoteBot2}");
    run_for(game, 0.6);
    assert_contains(take(bot), "INV {Id Storeys.SouthEastItem}");
    tell(game, bot, "ROTATE {Amount 32768}");
    run_for(game, 0.6);
    take(bot);
    run_for(game, 0.5);
    assert_lacks(take(bot), "PLR ");
}

TEST(a_path_goes_only_to_a_point_and_takes_the_teleporter)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "0,-900,0", "");

    ck_assert_str_eq(tell(game, bot, "GETPATH {Id a} {Target Storeys.Gallery}"),
                     "SPTH {MessageId a}\r\n"
                     "IPTH {RouteId Storeys.LowGate} {Location 0.00,-1300.00,0.00}\r\n"
                     "IPTH {RouteId Storeys.HighGate} {Location 0.00,1400.00,500.00}\r\n"
                     "IPTH {RouteId Storeys.Gallery} {Location 0.00,900.00,500.00}\r\nEPTH\r\n");
    ck_assert_str_eq(tell(game, bot,
                          "GETPATH {Id b} {Target Storeys.GalleryItem}\r\nGETPATH {Id c} {Target "
                          "storeys.gallery}"),
                     "SPTH {MessageId b}\r\nEPTH\r\nSPTH {MessageId c}\r\nEPTH\r\n");
}

TEST(rays_turn_with_the_bot_and_meet_walls_and_players)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "1400,0,0", "{Rotation 0,32768,0}");

    join_at(game, "1000,0,0", "");
    tell(game, bot,
         "CONF {AutoTrace True}\r\nADDRAY {Id side} {Direction 0,1,0} {Length 300}\r\n"
         "ADDRAY {Id ahead} {Direction 1 0 0} {Length 500} {TraceActors True}");
    run_for(game, 0.25);
    const char *const batch = take(bot);
    assert_contains(
        batch,
        "{HitId Storeys.LevelInfo0} {HitLocation 1400.00,-160.00,0.00} {HitNormal 0.00,1.00,0.00}");
    assert_contains(batch, "{HitId Storeys.RemoteBot2} {HitLocation 1025.00,0.00,0.00}");
    tell(game, bot, "REMOVERAY {Id All}");
    run_for(game, 0.25);
    assert_lacks(take(bot), "ATR");
}

TEST(messages_reach_a_team_everyone_or_one)
{
    struct game_server *const game = start_game(TEAM_GAME);
    struct game_connection *const speaker = join_at(game, "700,0,0", "{Team 1} {Name Ada}");
    struct game_connection *const mate = join_at(game, "700,0,0", "{Team 1}");
    struct game_connection *const foe = join_at(game, "700,0,0", "{Team 0}");
    struct game_connection *const control = game_server_open(game, CONNECTION_CONTROL);

    take(speaker);
    take(mate);
    ck_assert_str_eq(
        tell(game, speaker,
             "MESSAGE {Text a{b} {TeamIndex 1}\r\nMESSAGE {Text c} {Global True}\r\n"
             "MESSAGE {Text d} {Id Storeys.RemoteBot3}\r\nSENDCTRLMSG {Type e} {PI1 5}"),
        "");
#define FROM_ADA " {Id Storeys.RemoteBot1} {Name Ada} {ControlServer False} "
    ck_assert_str_eq(take(mate), "VMT" FROM_ADA "{Text a_b}\r\nVMS" FROM_ADA "{Text c}\r\n");
    ck_assert_str_eq(take(foe), "VMS" FROM_ADA "{Text c}\r\nVMT" FROM_ADA "{Text Private:d}\r\n");
    assert_contains(tell(game, control, "SENDCTRLMSG {Type f} {BotId Storeys.RemoteBot2}"),
                    "CTRLMSG {Type e} {PI1 5}\r\n");
    ck_assert_str_eq(take(mate), "CTRLMSG {Type f}\r\n");
    ck_assert_str_eq(take(foe), "");
}

TEST(vision_time_sets_the_pace_of_batches_and_updates)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "700,0,0", "");

    assert_contains(tell(game, bot, "CONF {VisionTime 0.5} {visiontime 2}\r\nCONF {VisionTime 9}"),
                    "{VisionTime 0.50}");
    run_for(game, 1);
    take(bot);
    run_for(game, 10);
    const char *const output = take(bot);
    ck_assert_uint_eq(count_occurrences(output, "BEG "), 20);
    ck_assert_uint_eq(count_occurrences(output, "UPD "), 100);
    ck_assert_uint_eq(count_occurrences(output, "PLS "), 4);
}

TEST_EACH(a_pause_stops_the_players_and_only_a_full_one_the_batches, is_full, 2)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "700,0,0", "");
    const char *const kind = is_full ? "PauseAll" : "PauseBots";

    assert_contains(tell(game, bot, format("CMOVE\r\nPAUSE {%s True}", kind)), "PAUSED\r\nNFO ");
    run_for(game, 1);
    ck_assert_uint_eq(count_occurrences(take(bot), "BEG "), is_full ? 0 : 4);
    ck_assert_double_eq(bot->player->body.place.x, 700);
    assert_contains(tell(game, bot, format("PAUSE {%s False}", kind)), "RESUMED\r\nNFO ");
    run_for(game, 1);
    ck_assert_double_gt(bot->player->body.place.x, 1000);
}

TEST(commands_that_are_not_modelled_are_counted_by_name)
{
    struct game_server *const game = start_game(DEATHMATCH);
    struct game_connection *const bot = join_at(game, "700,0,0", "");
    struct buffer list = {0};

    tell(game, bot,
         "COMBO {Type x}\r\nact\r\nCOMBO\r\nRUNTO\r\nDODGE {Wall True}\r\nSTOP\r\n"
         "ADDINV {Type XWeapons.PainterPickup}\r\nCHANGEWEAPON {Id Storeys.Painter}\r\nSHOOT");
    not_modelled_list(game, &list);
    assert_same_bytes(
        keep(&list),
        SPAN("COMBO (2), ACT (1), DODGE off a wall (1), SHOOT with the Ion Painter (1)"));
}

TEST(built_in_players_take_the_places_of_the_tapes_others)
{
    struct scenario *const scenario =
        scenario_of(format("%sINITED {BotId Me}\nSLF {BotId Me} {Name Me} {Team 1}\nPLR {Id A} "
                           "{Name Gone} {Team 0}\nLEFT {Id A}\n"
                           "JOIN {Id B} {Name Bo}\nPLR {Id B} {Name Bo [ITEM]} {Team 1}\nPLR {Id "
                           "C} {Name Watcher} {Spectator True}\nPLS {Id D}\n",
                           storeys_handshake(TEAM_GAME)));
    struct error error;

    assert_ok(scenario_finish(scenario, NULL, &error), error);
    struct game_server *const game = start_game_on(scenario);
    game_server_add_opponents(game, -1, (const int64_t[]){1}, 1);
    assert_contains(tell(game, game_server_open(game, CONNECTION_BOT), "READY"),
                    "SPLR\r\nPLR {Id Storeys.GBxBot1} {Spectator False} {Name Bo} {Team 1}\r\n"
                    "PLR {Id Storeys.GBxBot2} {Spectator False} {Name Native2} {Team 0}\r\nEPLR");
}

static const struct {
    enum happening happening;
    const char *told;
} happenings[] = {
    {HAPPEN_HURT_BY_ENEMY, "{Instigator Storeys.GBxBot2}"},
    {HAPPEN_HURT_FROM_BEHIND, "{VehicleHit False}\r\nBEG"},
    {HAPPEN_HURT_BY_CORPSE, "{Instigator Storeys.GBxPawn}"},
    {HAPPEN_HURT_BY_TEAM_MATE, "DAM {Damage 0}"},
    {HAPPEN_HURT_BY_ITSELF, "HIT {Id Storeys.RemoteBot1} {Damage 7}"},
    {HAPPEN_HURT_BY_NOBODY, "{Health 93}"},
    {HAPPEN_KILLED_BY_ENEMY, "DIE {Killer Storeys.GBxBot2}"},
    {HAPPEN_KILLED_BY_ITSELF, "DIE {Killer Storeys.RemoteBot1}"},
    {HAPPEN_KILLED_BY_NOBODY, "DIE {Killer None}"},
    {HAPPEN_ENEMY_KILLED_BY_BOT, "{Killer Storeys.RemoteBot1} {DamageType"},
    {HAPPEN_ENEMY_KILLED_BY_ITSELF, "{Killer Storeys.GBxBot2} {DamageType"},
    {HAPPEN_ENEMY_KILLED_BY_NOBODY, "{Killer None} {DamageType"},
    {HAPPEN_UNSEEN_ENEMY_KILLED, "{Killer None}\r\n"},
    {HAPPEN_ENEMY_LEAVES, "LEFT {Id Storeys.GBxBot2}"},
    {HAPPEN_ENEMY_RENAMED, "{Name Text}"},
    {HAPPEN_ENEMY_CHATS, "{Text Text}"},
    {HAPPEN_STRANGER_JOINS, "PLR {Id Storeys.GBxBot5} {Spectator False} {Name Text} {Team 1}"},
    {HAPPEN_SPECTATOR_JOINS, "JOIN {Id Storeys.GBxPlayer5} {Name Text}"},
    {HAPPEN_ITEM_TAKEN, "{ItemSpawned False}"},
    {HAPPEN_WEAPON_DROPPED, "{Dropped True}"},
    {HAPPEN_WEAPON_EMPTIED, "{PrimaryAmmo 0}"},
    {HAPPEN_PAUSE, "PAUSED"},
    {HAPPEN_RESTART, "GAMERESTART {Finished True}"},
    {HAPPEN_MAP_CHANGE, "MAPCHANGE {MapName Text}\r\nFIN\r\n"},
};

TEST_EACH(each_happening_is_told_by_the_rules, i, COUNT_OF(happenings))
{
    struct game_server *const game = start_game(TEAM_GAME);
    struct game_connection *const bot = join_at(game, "700,-200,0", "{Rotation 0,49152,0}");

    ck_assert(!game_server_make_happen(game, bot, HAPPEN_ENEMY_LEAVES, SPAN("")));
    tell(game, game_server_open(game, CONNECTION_CONTROL),
         "ADDBOT {Team 1} {StartLocation 700,-690,0}\r\nADDBOT {Team 1} {StartLocation "
         "0,900,500}\r\nADDBOT {Team 0}");
    take(bot);
    ck_assert(game_server_make_happen(game, bot, happenings[i].happening, SPAN("Text")));
    run_for(game, 0.05);
    assert_contains(take(bot), happenings[i].told);
}

static uint64_t hash_of_a_match(uint64_t seed)
{
    struct game_server *const game = start_game(FLAG_GAME);
    uint64_t hash = 0;

    game->world->rng.state = seed;
    game_server_add_opponents(game, 6, NULL, 0);
    struct game_connection *const control = game_server_open(game, CONNECTION_CONTROL);
    tell(game, control, "STARTPLRS");
    run_for(game, 200);
    for (const char *byte = take(control); *byte != '\0'; byte++)
        hash = hash * 31 + (uint8_t)*byte;
    return hash;
}

/* Any change to the rules changes this number. A compiler, a C library or a processor must not. */
TEST(a_seed_gives_the_same_match_on_every_machine)
{
    ck_assert_uint_eq(hash_of_a_match(1), UINT64_C(8240401951821494065));
    ck_assert_uint_ne(hash_of_a_match(2), hash_of_a_match(1));
}

TEST(a_weapon_is_described_with_the_limit_of_ammo_that_the_rules_keep)
{
    struct game_server *const game = start_game(
        DEATHMATCH "\nITC {PickupType XWeapons.FlakCannonPickup} {PriMaxAmount 200} {Odd 1}"
                   "\nITC {PickupType XWeapons.FlakAmmoPickup} {Odd 1}"
                   "\nITC {PickupType XWeapons.MinigunPickup} {PriMaxAmount 300} {Odd 2}");
    const char *const handshake = tell(game, game_server_open(game, CONNECTION_BOT), "READY");
    const char *const flak = strstr(handshake, "{PickupType XWeapons.FlakCannonPickup}");

    ck_assert_str_eq(attribute(flak, "PriMaxAmount"), "35");
    ck_assert_str_eq(
        attribute(strstr(handshake, "{PickupType XWeapons.FlakAmmoPickup}"), "PriMaxAmount"), "35");
    assert_lacks(handshake, "{Odd 1}");
    assert_contains(handshake, "{Odd 2}");
}
