/* A new match in the world, on the map of a tape. */
#include <sched.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/tape/read/tape.h"
#include "lib/util/file.h"
#include "lib/util/workers.h"
#include "replay/rematch/match.h"
#include "tests/support/arena.h"
#include "tests/support/peer.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

#define SAMPLE_BOT build_path("sample-bot")
#define REMATCH(status, out, ...) expect_status(GBTAPE("rematch", "t.db", out, __VA_ARGS__), status)
#define SQL(tape, query) GBTAPE_OK("sql", tape, query, "--format", "csv")

static void import_map(const char *rules)
{
    import_quiet_match("t.db", storeys_handshake(rules));
}

/* Two sample bots and two built-in players, for half a minute. */
static void import_arena_match(void)
{
    import_text("t.db", expect_status(RUN(build_path("arena"), "--transcript", "-", "--bots", "2",
                                          "--natives", "2", "--seconds", "30"),
                                      0)
                            .out);
}

static const char *lines_of(const char *tape, const char *type)
{
    return GBTAPE_OK("cat", tape, "--type", type);
}

TEST(the_bot_plays_and_the_result_is_an_ordinary_tape)
{
    import_arena_match();
    const char *const out = REMATCH(0, "r.db", "--time", "2m", "--", SAMPLE_BOT).out;
    assert_contains(out, "Simulated: BotDeathMatch on DM-Arena.\n");
    assert_contains(out, "ok: r.db, seed 1: 2:00.0 played; Sample scored ");
    assert_contains(out, "the best of 3 built-in players");
    assert_contains(lines_of("r.db", "PLR"), "{Name Sample2}");
    assert_contains(lines_of("r.db", "END"), "{Time 119.");
    GBTAPE_OK("verify", "r.db");
    assert_contains(GBTAPE_OK("check", "r.db", "--", SAMPLE_BOT), "match the tape");
    expect_status(GBTAPE("check", "r.db", "--", SAMPLE_BOT, "--weakness", "idle"), 1);
    assert_contains(GBTAPE_OK("stats", "r.db"), "This match is simulated");
    const char *const query = "SELECT 'n', pickups > 5 AND distance > 20000 AND kills + deaths > 0 "
                              "FROM player_stats WHERE name = 'Sample'";
    assert_contains(SQL("r.db", query), "n,1");
}

TEST(the_drift_from_the_tape_and_what_is_not_modelled_are_told)
{
    import_arena_match();
    const char *const out =
        REMATCH(0, "r.db", "--time", "2", "--", PYTHON_BOT, "say", "COMBO {Type X}", "MOVE{X}").out;
    assert_contains(out, "Drift: given the tape's own commands for 2 s, the world ends 0 units");
    assert_contains(out, "Sent, but not modelled: COMBO (8).\n");
    assert_contains(out, "The game ignores this");
}

static const char *const habits[] = {"sleep_loop", "asyncio_timer", "budget",   "team",
                                     "controller", "reconnect",     "children", "worker"};

TEST_EACH(a_bot_with_any_habit_repeats_the_match_and_its_tape, index, COUNT_OF(habits))
{
    import_map(DEATHMATCH);
    REMATCH(0, "r.db", "--time", "8", "--", PYTHON_BOT, habits[index]);
    REMATCH(0, "again.db", "--time", "8", "--", PYTHON_BOT, habits[index]);
    assert_same_bytes(read_file("again.db"), read_file("r.db"));
    assert_contains(lines_of("r.db", "END"), "{Time 7.");
    assert_contains(GBTAPE_OK("check", "r.db", "--", PYTHON_BOT, habits[index]), "match the tape");
}

TEST(seeds_give_the_same_tapes_on_any_number_of_cores_and_in_shards)
{
    const char *const against = format("%s threads", TRICKY_BOT);

    import_map(DEATHMATCH);
#define MATCHES(out, ...)                                                                          \
    REMATCH(0, out, "--time", "10", "--seed", "7", "--against", against, __VA_ARGS__, "--",        \
            SAMPLE_BOT)
    assert_contains(MATCHES("all", "--matches", "5", "-j", "5").out,
                    "5 simulated matches: a bot failed in 0\n");
    MATCHES("shards", "--matches", "5", "-j", "1", "--shard", "1/2");
    ck_assert(!file_exists("shards/seed-8.db"));
    MATCHES("shards", "--matches", "5", "--shard", "2/2");
    MATCHES("one.db", "--seed", "9");
    for (int seed = 7; seed <= 11; seed++)
        ck_assert_str_eq(lines_of(format("shards/seed-%d.db", seed), "SLF,MOVE,SHOOT"),
                         lines_of(format("all/seed-%d.db", seed), "SLF,MOVE,SHOOT"));
    ck_assert_str_eq(lines_of("one.db", "SLF"), lines_of("all/seed-9.db", "SLF"));
    ck_assert_str_ne(lines_of("one.db", "SLF"), lines_of("all/seed-7.db", "SLF"));
    ck_assert(!file_exists("all/seed-12.db"));
}

TEST(waiting_for_a_processor_is_not_spinning)
{
    struct process loads[5];
    cpu_set_t one_core;

    import_map(DEATHMATCH);
    CPU_ZERO(&one_core);
    CPU_SET((size_t)sched_getcpu(), &one_core);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one_core, &one_core), 0);
    /* Linux may share a processor out by sessions, and the bot has one of its own. */
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        loads[i] =
            START("setpriv", "--pdeathsig", "KILL", "setsid", "sh", "-c", "while :; do :; done");

    assert_contains(REMATCH(0, "r.db", "--time", "1", "--timeout", "0.6", "--", PYTHON_BOT,
                            "think_once", "0.15")
                        .out,
                    "0:01.0 played");
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        process_stop(&loads[i], SIGKILL);
}

TEST(every_member_of_a_team_has_the_time_to_join)
{
    import_map(DEATHMATCH);
    assert_contains(REMATCH(0, "r.db", "--time", "1", "--timeout", "0.3", "--connect-timeout", "30",
                            "--", PYTHON_BOT, "late_team_mate", "0.4")
                        .out,
                    "; Py2 scored");
}

TEST(a_bot_that_talks_to_another_server_plays_one_match_at_a_time)
{
    uint16_t port = 0;

    if (workers_count_cores() == 1)
        test_skip("there is one core");
    import_map(DEATHMATCH);
    peer_listen(&port);
    const char *const script = format("exec 3<>/dev/tcp/127.0.0.1/%u; exec $0", port);
    assert_contains(
        REMATCH(0, "team", "--matches", "2", "--time", "1", "--", "bash", "-c", script, SAMPLE_BOT)
            .err,
        "playing one match at a time");
    assert_lacks(REMATCH(0, "lone", "--matches", "2", "--time", "1", "--", SAMPLE_BOT).err,
                 "one match at a time");
}

TEST(each_bot_of_a_match_has_a_clock_and_a_run_of_its_own)
{
    const char *const late = format("sleep 2; exec %s", TRICKY_BOT);

    import_map(DEATHMATCH);
    REMATCH(0, "r.db", "--time", "5", "--opponents", "0", "--against", late, "--", TRICKY_BOT);
    const char *const clocks = lines_of("r.db", "MESSAGE");
    ck_assert_uint_eq(count_occurrences(clocks, "MESSAGE"), 2);
    ck_assert_uint_eq(count_occurrences(clocks, "{Text 1577836800 "), 1);
    /* The game's clock has waited for the late one. */
    ck_assert_uint_eq(count_occurrences(lines_of("r.db", "BEG"), "{Time 0.05}"), 2);
    assert_lacks(lines_of("r.db", "PLS"), "GBxBot");
    assert_contains(GBTAPE_OK("check", "r.db", "--", TRICKY_BOT), "1 connection: 1 passed");
    GBTAPE_OK("check", "r.db", "--connection", "2", "--", "sh", "-c", late);
}

TEST(a_team_and_its_control_connection_play_the_flag_game)
{
    import_map(FLAG_GAME);
    const char *const out =
        REMATCH(0, "r.db", "--time", "5", "--opponents", "3", "--against",
                format("%s %s controller", PYTHON_BOT), "--", PYTHON_BOT, "team")
            .out;
    assert_contains(out, "; red 0, blue 0; Py1 (red) scored");
    assert_contains(out, "Py3 (red)");
    assert_contains(GBTAPE_OK("info", "r.db"), "4  control");
    assert_contains(lines_of("r.db", "ALIVE"), "{Time 4.");
}

TEST(each_list_of_maps_is_an_event_of_its_own)
{
    import_map(DEATHMATCH);
    REMATCH(0, "r.db", "--time", "1", "--", PYTHON_BOT, "map_lister");
    ck_assert_uint_eq(count_occurrences(lines_of("r.db", "EMAP"), "EMAP"), 2);
    assert_contains(lines_of("r.db", "ROTATE"), "{Amount 1}");
    GBTAPE_OK("check", "r.db", "--", PYTHON_BOT, "map_lister");
}

static const char *const failures[][2] = {
    {"crash=9", "crashed (exit status 3)"},
    {"kill=9", "crashed"},
    {"hang=9", "hangs"},
    {"spin=9", "spins"},
};

TEST_EACH(a_failure_is_on_the_tape_which_shrinks, index, COUNT_OF(failures))
{
    import_map(DEATHMATCH);
    const char *const out =
        REMATCH(1, "r.db", "--timeout", "0.3", "--", TRICKY_BOT, failures[index][0]).out;
    assert_contains(out, "FAIL: r.db, seed 1: 0:02.");
    assert_contains(out, failures[index][1]);
    assert_contains(out, "To see it again:\n    gbtape replay r.db --timeout 0.3s -- ");
    assert_contains(
        expect_status(
            GBTAPE("replay", "r.db", "--timeout", "0.3", "--", TRICKY_BOT, failures[index][0]), 1)
            .err,
        failures[index][1]);
    GBTAPE_OK("check", "r.db", "--", TRICKY_BOT);
    if (index > 0)
        return;
    GBTAPE_OK("shrink", "r.db", "s.db", "--", TRICKY_BOT, "crash=9");
    ck_assert_uint_eq(count_occurrences(GBTAPE_OK("cat", "s.db"), "\tSLF"), 1);
}

TEST(a_failure_of_another_bot_ends_the_match_and_is_blamed_on_it)
{
    import_map(DEATHMATCH);
    const char *const out =
        REMATCH(1, "r.db", "--against", format("%s crash=5", TRICKY_BOT), "--", SAMPLE_BOT).out;
    assert_contains(out, "the bot of --against crashed (exit status 3)");
    assert_contains(out, "gbtape replay r.db --connection 2 -- sh -c ");
    GBTAPE_OK("check", "r.db", "--", SAMPLE_BOT);
}

TEST(a_bot_may_leave_but_must_join)
{
    import_map(DEATHMATCH);
    assert_contains(REMATCH(0, "r.db", "--", TRICKY_BOT, "leave=5").out, "and then a bot left");
    GBTAPE_OK("check", "r.db", "--", TRICKY_BOT, "leave=5");
    assert_contains(REMATCH(1, "mute.db", "--timeout", "0.3", "--", TRICKY_BOT, "mute").out,
                    "hangs (no INIT in 0.3 s)");
    assert_contains(REMATCH(1, "none", "--matches", "50", "--", "true").out,
                    "1 simulated match: a bot failed in 1");
    ck_assert(!file_exists("none/seed-1.db"));
}

TEST(a_mended_bot_plays_on_past_its_crash)
{
    ck_assert_int_eq(RECORD("--", TRICKY_BOT, "crash=20").status, 1);
    assert_contains(REMATCH(1, "same.db", "--from", "end", "--", TRICKY_BOT, "crash=20").out,
                    "(batch 20)");
    assert_contains(REMATCH(0, "r.db", "--from", "end", "--time", "10", "--", TRICKY_BOT).out,
                    "0:10.0 played");
    const char *const before = GBTAPE_OK("cat", "t.db", "--raw", "server");
    const char *const after = GBTAPE_OK("cat", "r.db", "--raw", "server");
    ck_assert(span_starts_with(span_of(after), span_of(before)));
    ck_assert_uint_ge(count_occurrences(after + strlen(before), "BEG"), 35);
    assert_contains(GBTAPE_OK("check", "r.db", "--", TRICKY_BOT), "match the tape");
    /* The arena was locked. */
    assert_contains(lines_of("r.db", "PASSWORD"), "{Password ******}");
    assert_lacks(GBTAPE_OK("cat", "r.db"), "sesame");
}

TEST(a_team_plays_on_past_its_crash)
{
    ck_assert_int_eq(arena_record(WORDS("--", PYTHON_BOT, "team", "3", "crash", "8"), 3).status, 1);
    REMATCH(0, "r.db", "--from", "end", "--time", "5", "--", PYTHON_BOT, "team");
    ck_assert_uint_eq(count_occurrences(lines_of("r.db", "FIN"), "FIN"), 3);
    assert_contains(GBTAPE_OK("check", "r.db", "--", PYTHON_BOT, "team"), "match the tape");
}

TEST(a_team_goes_on_whole_though_it_was_told_of_its_own_crash)
{
    struct buffer text = {0};

    import_map(DEATHMATCH);
    REMATCH(1, "crash.db", "--opponents", "0", "--", PYTHON_BOT, "team", "2", "crash", "8");
    buffer_printf(&text, "%s", GBTAPE_OK("cat", "crash.db"));
    buffer_printf(&text, "2\t1\tS\tLEFT {Id Storeys.RemoteBot2} {Name Py2}\n2.1\t2\tC\tSTOP\n");
    assert_contains(buffer_text(&text), "\t2\tS\tINITED {BotId Storeys.RemoteBot2}");
    import_text("told.db", keep(&text).data);
    assert_contains(GBTAPE_OK("rematch", "told.db", "r.db", "--together", "--from", "end", "--time",
                              "1", "--", PYTHON_BOT, "team", "2"),
                    "; Py2 scored");
    assert_lacks(GBTAPE_OK("cat", "r.db"), "LEFT");
}

TEST(the_world_goes_on_from_the_state_at_the_moment)
{
    import_map(DEATHMATCH);
    REMATCH(0, "whole.db", "--time", "20", "--opponents", "0", "--", SAMPLE_BOT);
    GBTAPE_OK("rematch", "whole.db", "r.db", "--from", "10", "--time", "2", "--", SAMPLE_BOT);
    /* Alone on the map, it must then take the same course as before. */
#define PLACE                                                                                      \
    "SELECT round(x), round(y), round(z) FROM positions ORDER BY abs(game_time - 12.5) LIMIT 1"
    ck_assert_str_eq(SQL("r.db", PLACE), SQL("whole.db", PLACE));
    GBTAPE_OK("rematch", "whole.db", "more.db", "--from", "end", "--time", "30", "--opponents", "2",
              "--against", SAMPLE_BOT, "--", SAMPLE_BOT);
    ck_assert_uint_eq(
        count_occurrences(GBTAPE_OK("cat", "more.db", "--connection", "1"), "\tJOIN "), 3);
    assert_contains(lines_of("more.db", "END"), "{Time 49.");
}

TEST(the_other_bots_of_the_tape_go_on_as_built_in_players)
{
    import_arena_match();
    assert_contains(
        REMATCH(0, "r.db", "--connection", "2", "--from", "15", "--time", "20", "--", SAMPLE_BOT)
            .out,
        "; Sample2 scored");
    assert_contains(GBTAPE_OK("cat", "r.db", "--from", "30", "--type", "PLS"),
                    "DM-Arena.RemoteBot3");
}

TEST(a_bot_that_is_started_elsewhere_is_served)
{
    import_map(DEATHMATCH);
    struct process rematch =
        START_GBTAPE("rematch", "t.db", "r.db", "--listen", "0", "--speed", "10", "--time", "5");
    const uint16_t port = process_await_port(&rematch);
    const int control = peer_connect(process_await_port(&rematch));

    peer_expect(control, SPAN("HELLO_CONTROL_SERVER\r\n"));
    peer_send(control, SPAN("SETPASS {Password sesame}\r\n"));
    expect_status(RUN(SAMPLE_BOT, "127.0.0.1", format("%u", port)), 0);
    close(control);
    assert_contains(expect_status(process_wait(&rematch), 0).out, "0:05.0 played; Sample scored");
    assert_contains(lines_of("r.db", "SETPASS"), "{Password ******}");
    assert_contains(GBTAPE_OK("stats", "r.db"), "This match is simulated");
}

TEST(ctrl_c_ends_a_served_match_with_its_tape)
{
    import_map(DEATHMATCH);
    struct process rematch = START_GBTAPE("rematch", "t.db", "r.db", "--listen", "0");
    const int bot = peer_connect(process_await_port(&rematch));

    peer_expect(bot, SPAN("HELLO_BOT\r\n"));
    expect_status(process_stop(&rematch, SIGINT), 0);
    assert_contains(GBTAPE_OK("cat", "r.db"), "HELLO_BOT");
}

TEST(a_match_that_a_bot_pauses_for_good_still_ends)
{
    import_map(DEATHMATCH);
    assert_contains(
        REMATCH(0, "r.db", "--time", "5", "--", PYTHON_BOT, "say", "PAUSE {PauseAll True}").out,
        "1:10.");
}

TEST(a_navmesh_beside_the_bot_is_found)
{
    import_map(DEATHMATCH);
    ck_assert_int_eq(mkdir("bot", 0777) + mkdir("bot/navmesh", 0777) + mkdir("bot/target", 0777),
                     0);
    ck_assert_int_eq(symlink(SAMPLE_BOT, "bot/target/bot"), 0);
    write_file(
        "bot/navmesh/Storeys.navmesh",
        SPAN(
            "v -2500 -2500 -41\nv 2500 -2500 -41\nv 2500 2500 -41\nv -2500 2500 -41\np 0 1 2 3\n"));
    assert_contains(REMATCH(0, "r.db", "--time", "1", "--", "bot/target/bot").out,
                    "with the floor of bot/navmesh/Storeys.navmesh");
    write_file("far.navmesh", SPAN("v 9000 9000 0\nv 9100 9000 0\nv 9000 9100 0\np 0 1 2\n"));
    assert_contains(REMATCH(2, "s.db", "--navmesh", "far.navmesh", "--", "bot/target/bot").err,
                    "cannot simulate t.db with far.navmesh: ");
}

static const char *const refusals[][3] = {
    {"--from", "0.25", "the bot is not in the game at 0:00.2"},
    {"--from", "1h", "the bot's recording ends at 0:20.0"},
    {"--time", "0", "--time takes a duration above 0"},
    {"--opponents", "64", "there is room for 64 players"},
    {"--shard", "1/2", "--shard shares out --matches"},
    {"--navmesh", "missing", "missing"},
};

TEST_EACH(a_bad_option_is_refused_and_nothing_is_written, index, COUNT_OF(refusals))
{
    import_map(DEATHMATCH);
    assert_contains(
        REMATCH(2, "r.db", refusals[index][0], refusals[index][1], "--", SAMPLE_BOT).err,
        refusals[index][2]);
    ck_assert(!file_exists("r.db"));
}

TEST(a_tape_that_cannot_be_played_or_would_be_overwritten_is_refused)
{
    import_map("{Gametype BotBombingRun}");
    assert_contains(REMATCH(2, "r.db", "--", SAMPLE_BOT).err, "the game type is BotBombingRun");
    assert_contains(REMATCH(2, "t.db", "--", SAMPLE_BOT).err, "t.db exists already");
    assert_contains(REMATCH(2, "r.db", "--time", "1").err, "or --listen");
    import_story("story.db", 3, NO_EVENTS);
    assert_contains(expect_status(GBTAPE("rematch", "story.db", "r.db", "--", SAMPLE_BOT), 2).err,
                    "cannot simulate story.db: ");
}

static uint32_t hash_of_commands(const struct match_plan *plan, const char *quirk)
{
    const char *const *const command = WORDS(TRICKY_BOT, quirk);
    const struct bot_options bot = {(char *const *)command,
                                    CONTROL_ALL,
                                    BOT_UNSET,
                                    BOT_UNSET,
                                    .timeout_us = 10 * SECOND,
                                    .connect_timeout_us = 30 * SECOND};
    struct match_request request = match_request_new(plan, &bot, 3);
    struct match_outcome outcome;
    struct error error;

    request.play.logs_commands = true;
    assert_ok(match_play(&request, &outcome, &error), error);
    match_outcome_free(&outcome);
    return outcome.commands_hash;
}

TEST(the_outcome_tells_whether_two_bots_sent_the_same)
{
    const struct match_options options = {.time_us = 3 * SECOND};
    struct error error;

    import_map(DEATHMATCH);
    struct tape *const tape = tape_open("t.db", &error);
    struct match_plan *const plan = match_plan_new(tape, &options, NULL, &error);

    assert_ok(plan, error);
    ck_assert_uint_eq(hash_of_commands(plan, "threads"), hash_of_commands(plan, "plain"));
    ck_assert_uint_ne(hash_of_commands(plan, "change=5"), hash_of_commands(plan, "plain"));
    match_plan_free(plan);
    tape_close(tape);
}
