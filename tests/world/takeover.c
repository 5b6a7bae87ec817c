/* Going on from a tape's moment, and the drift from a tape. The tapes are the world's own. */
#include "lib/world/server/takeover.h"

#include "lib/world/server/drift.h"
#include "tests/world/game.h"

struct row {
    enum side side;
    const char *lines;
};

/* A match with one bot, and all that passed on its connection. */
struct recording {
    struct game_server *game;
    struct game_connection *bot;
    struct row rows[64];
    size_t count;
};

static void play(struct recording *recording, const char *commands, double seconds)
{
    recording->rows[recording->count++] = (struct row){SIDE_CLIENT, format("%s\r\n", commands)};
    game_server_receive(recording->game, recording->bot,
                        span_of(recording->rows[recording->count - 1].lines));
    run_for(recording->game, seconds);
    recording->rows[recording->count++] = (struct row){SIDE_SERVER, take(recording->bot)};
}

static struct recording begin_recording(const char *rules, const char *init)
{
    struct recording recording = {.game = start_game(rules)};

    run_for(recording.game, 40);
    recording.bot = game_server_open(recording.game, CONNECTION_BOT);
    play(&recording, format("READY\r\nINIT %s", init), 1);
    return recording;
}

static bool next_line(struct span *rest, struct span *line)
{
    const bool has_line = span_cut(rest, '\n', line);

    if (has_line && line->size > 0 && line->data[line->size - 1] == '\r')
        line->size--;
    return has_line;
}

static struct game_connection *take_over(struct game_server *game, const struct row *rows,
                                         size_t count)
{
    struct takeover *const takeover = takeover_new(game);

    for (size_t i = 0; i < count; i++)
        for (struct span rest = span_of(rows[i].lines), line; next_line(&rest, &line);)
            takeover_note(takeover, 7, rows[i].side, line);
    struct game_connection *const bot = takeover_keep(takeover, 7);
    takeover_finish(takeover);
    ck_assert_ptr_nonnull(bot);
    return bot;
}

/* A tape has places only to a hundredth, so the numbers that follow from them can differ a little.
 */
static void assert_nearly_same(const char *actual, const char *expected)
{
    while (*actual != '\0' || *expected != '\0') {
        char *actual_end = NULL;
        char *expected_end = NULL;
        const double difference = strtod(actual, &actual_end) - strtod(expected, &expected_end);
        const bool is_number = actual_end != actual && expected_end != expected;

        if (is_number ? fabs(difference) > 0.04 : *actual != *expected)
            ck_abort_msg("%.60s for %.60s", actual, expected);
        actual = is_number ? actual_end : actual + 1;
        expected = is_number ? expected_end : expected + 1;
    }
}

TEST(a_bot_alone_gets_the_same_lines_from_the_server_that_took_over)
{
    struct recording old = begin_recording(FLAG_GAME, "{Name Ada} {Team 0} {Location 2000,0,0}");

    play(&old,
         "ADDINV {Type XPickups.ShieldPack}\r\nCHATTR {Health 42}\r\nCONF {AutoTrace True}\r\n"
         "ADDRAY {Id r} {Direction 1,1,0} {Length 400}\r\nMOVE {FirstLocation 700,0,0} "
         "{SecondLocation 700,-800,0}",
         5);
    play(&old, "MOVE {FirstLocation 0,-800,0}", 2);
    play(&old,
         "CHANGEWEAPON {Id Storeys.ShockRifle}\r\nMOVE {FirstLocation 700,-800,0} {SecondLocation "
         "700,0,0}",
         0.9);

    struct game_server *const game = start_game(FLAG_GAME);
    struct game_connection *const bot = take_over(game, old.rows, old.count);
    run_for(old.game, 0.6);
    run_for(game, 0.6);
    const char *const expected = take(old.bot);
    assert_contains(expected, "{Health 42} {Weapon Storeys.ShockRifle}");
    assert_contains(expected, "{Holder Storeys.RemoteBot1}");
    assert_nearly_same(take(bot), expected);
    ck_assert_double_eq_tol(game->world->items.items[2].back_at,
                            old.game->world->items.items[2].back_at, 0.1);
}

TEST(the_other_players_go_on_as_built_in_ones_with_their_ids_places_and_scores)
{
    const struct row rows[] = {
        {SIDE_SERVER,
         "HELLO_BOT\nINITED {BotId M.Me4}\nSPW\nBEG {Time 500}\nPLS {Id M.Me4} {Score 3} {Deaths "
         "1}\n"
         "PLS {Id M.Foe} {Score 7} {Deaths 2}\nPLS {Id M.Far} {Score 1} {Deaths 0}\nTES {Team 1} "
         "{Score 2}\n"
         "SLF {BotId M.Me4} {Location 700,0,0} {Team 0} {Health 80} {Weapon M.FlakCannon9} "
         "{PrimaryAmmo 4}\n"
         "PLR {Id M.Foe} {Name Foe} {Team 1} {Location 1400,0,0} {Weapon XWeapons.Minigun}\n"
         "FLG {Id M.Red} {Team 0} {State Held} {Visible False}\nEND\nCWP {Id M.FlakCannon9} {Type "
         "XWeapons.FlakCannon}\n"
         "HIT {Id M.Foe} {Damage 30}\nJOIN {Id M.Mate}\nKIL {Id M.Mate} {Killer M.Foe}\nLEFT {Id "
         "M.Mate}\nPLR {Id M.Far} {Team 1}\n"},
        {SIDE_CLIENT, "SHOOT {Target M.Foe}\n"}};
    struct game_server *const game =
        start_game("{Gametype BotCTFGame} {GoalTeamScore 3} {TimeLimit 100}" BASES);
    struct game_connection *const bot = take_over(game, rows, COUNT_OF(rows));
    const struct player *const foe = &game->world->players[1];

    ck_assert_str_eq(foe->id, "M.Foe");
    ck_assert(foe->kind == PLAYER_BUILT_IN && foe->team == 1 && foe->body.place.x == 1400);
    ck_assert(foe->score == 8 && foe->body.health == 70 && foe->body.inventory.in_hand == MINIGUN);
    ck_assert_str_eq(game->world->flags[0].holder->id, "M.Far");
    ck_assert_double_eq_tol(game->world->ends_at, 610, 1e-6);
    run_for(game, 1.5);
    const char *const output = take(bot);
    assert_contains(output, "{Weapon M.FlakCannon9} {Shooting True}");
    assert_contains(output, "HIT {Id M.Foe}");
    assert_contains(output, "TES {Id 1} {Team 1} {Score 2}");
    assert_lacks(output, "M.Mate");
}

TEST(a_bot_that_is_dead_at_the_moment_spawns_and_one_in_its_handshake_can_join)
{
    const struct row dead[] = {
        {SIDE_SERVER, "HELLO_BOT\nINITED {BotId Me}\nSPW\nBEG {Time 9}\nDIE {Killer None}\n"}};
    const struct row greeted[] = {
        {SIDE_SERVER, "HELLO_BOT\n"}, {SIDE_CLIENT, "READY\n"}, {SIDE_SERVER, "SHS\nEHS\n"}};
    struct game_server *const first = start_game(DEATHMATCH);
    struct game_server *const second = start_game(DEATHMATCH);
    struct game_connection *const bot = take_over(first, dead, COUNT_OF(dead));

    run_for(first, 0.05);
    assert_contains(take(bot), "SPW\r\n");
    assert_contains(tell(second, take_over(second, greeted, COUNT_OF(greeted)), "INIT"), "INITED");
}

static struct drift_result drift_of(const struct recording *recording)
{
    struct drift *const drift = drift_new(recording->game->scenario);

    for (size_t i = 0; i < recording->count; i++)
        for (struct span rest = span_of(recording->rows[i].lines), line; next_line(&rest, &line);)
            drift_note(drift, 1, recording->rows[i].side, line);
    return drift_finish(drift);
}

TEST(the_world_does_not_drift_from_itself)
{
    struct recording recording = begin_recording(DEATHMATCH, "{Location -2000,0,0}");

    play(&recording, "MOVE {FirstLocation 700,0,0} {SecondLocation 700,400,0}", 3.1);
    play(&recording, "JUMP", 8.3);
    play(&recording, "MOVE {FirstLocation 0,900,500} {SecondLocation 0,0,500}", 12);

    const struct drift_result result = drift_of(&recording);
    ck_assert_uint_eq(result.stretches, 8);
    ck_assert_double_lt(result.ninetieth_percentile, 1);
    ck_assert_uint_eq(result.worst_link_count, 0);
}

TEST(drift_names_the_link_on_which_the_recorded_bot_was_held_up)
{
    struct recording recording = begin_recording(DEATHMATCH, "{Location 1100,0,0}");

    /* The tape has a command that its server did not follow. */
    recording.rows[recording.count++] =
        (struct row){SIDE_CLIENT, "MOVE {FirstLocation -2000,0,0}\r\n"};
    play(&recording, "PING", 6);

    const struct drift_result result = drift_of(&recording);
    ck_assert_uint_eq(result.astray, 3);
    ck_assert_double_eq_tol(result.median, 843, 10);
    ck_assert_uint_eq(result.worst_link_count, 1);
    ck_assert_str_eq(result.worst_links[0].from, "Storeys.BlueStart");
    ck_assert_str_eq(result.worst_links[0].to, "Storeys.East");
}
