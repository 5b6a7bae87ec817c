/* A run is one bot command with all its connections, and is played as one. */
#include "lib/util/file.h"
#include "tests/support/arena.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

#define TEAM PYTHON_BOT, "team"
static void record_team(void)
{
    expect_status(arena_record(WORDS("--", TEAM), 3), 0);
}

TEST(a_team_in_one_process_repeats_and_a_difference_names_its_bot)
{
    record_team();
    const char *const report = CHECK(0, "t.db", "--repeat", "2", "--", TEAM);
    assert_contains(report, "ok: t.db connections 1-3: ");
    assert_contains(report, "3 connections: 3 passed");
    assert_contains(CHECK(1, "t.db", "--", TEAM, "3", "change", "9"),
                    "(batch 9), as Py3 on connection 3");
    assert_contains(CHECK(0, "t.db", "--update", "--", TEAM), "t.db.1.baseline and 2 more");
    assert_contains(CHECK(1, "t.db", "--connection", "1", "--", TEAM, "3", "change", "9"),
                    "1 difference from the baseline");
    ck_assert_int_eq(unlink("t.db.2.baseline"), 0);
    assert_contains(expect_status(GBTAPE("check", "t.db", "--", TEAM), 2).err,
                    "t.db.2.baseline is missing");
}

TEST(too_many_connections_and_too_few_are_called_that)
{
    record_team();
    assert_contains(CHECK(1, "t.db", "--", TEAM, "4"), "opened a connection that the tape lacks");
    assert_contains(CHECK(1, "t.db", "--", TEAM, "2"), "connection 3 was never opened");
}

TEST(a_crash_names_its_bot_and_comes_back_and_shrinks)
{
    const struct outcome live = arena_record(WORDS("--", TEAM, "3", "crash", "2"), 3);

    assert_contains(expect_status(live, 1).err, "(batch 2), as Py3 on connection 3");
    assert_contains(GBTAPE_OK("info", "t.db"), "crashed (exit status 5)");
    GBTAPE_OK("shrink", "t.db", "small.db", "--", TEAM, "3", "crash", "2");
    ck_assert_uint_eq(count_occurrences(GBTAPE_OK("cat", "small.db", "--connection", "3"), "\tEND"),
                      2);
    assert_contains(
        expect_status(GBTAPE("replay", "small.db", "--", TEAM, "3", "crash", "2"), 1).err,
        "(batch 2), as Py3 on connection 3");
}

TEST(a_cut_keeps_a_run_whole)
{
    record_team();
    GBTAPE_OK("cut", "t.db", "start.db", "--connection", "2", "--to", "batch:9");
    assert_contains(CHECK(0, "start.db", "--", TEAM), "connections 1-3");
    GBTAPE_OK("cut", "t.db", "end.db", "--connection", "2", "--from", "batch:9");
    assert_contains(CHECK(0, "end.db", "--update", "--repeat", "2", "--", TEAM), "connections 1-3");
    GBTAPE_OK("verify", "end.db");
}

TEST_EACH(control_connections_and_reconnections_are_part_of_the_run, habit, 2)
{
    const char *const name = WORDS("controller", "reconnect")[habit];

    expect_status(RECORD("--", PYTHON_BOT, name), 0);
    assert_contains(CHECK(0, "t.db", "--repeat", "2", "--", PYTHON_BOT, name), "connections 1-2");
}

TEST(the_connections_of_another_tape_can_be_played_together)
{
    expect_status(
        RUN(build_path("arena"), "--transcript", "m.tsv", "--bots", "3", "--seconds", "3"), 0);
    GBTAPE_OK("import", "t.db", "m.tsv");
    assert_contains(CHECK(1, "t.db", "--connection", "1", "--", TEAM), "with --together");
    CHECK(0, "t.db", "--together", "--connection", "1,3", "--update", "--", TEAM, "2");
    ck_assert(file_exists("t.db.3.baseline") && !file_exists("t.db.2.baseline"));
    assert_contains(
        CHECK(1, "t.db", "--together", "--connection", "1,3", "--", TEAM, "2", "change", "4"),
        "replay t.db --together --connection 1,3 --to");
    GBTAPE_OK("shrink", "t.db", "small.db", "--together", "--", TEAM, "3", "crash", "1");
    assert_contains(CHECK(1, "small.db", "--", TEAM, "3", "crash", "1"), "crashed (exit status 5)");
    assert_contains(
        expect_status(GBTAPE("check", "t.db", "--connection", "1,x", "--", TEAM), 2).err,
        "--connection takes numbers");
}

TEST(a_bot_with_the_game_s_address_built_in_is_recorded_and_never_reaches_it_in_a_replay)
{
    uint16_t control_port = 0;
    const int control = peer_listen(&control_port);
    const char *const port = format("%u", control_port);

    expect_status(RECORD("--route", format("0=%s", port), "--timeout", "0.5", "--connect-timeout",
                         "1m", "--", PYTHON_BOT, "controller", port),
                  0);
    close(peer_accept(control));
    assert_contains(recorded_bytes("t.db", 1, "client").data, "SETGAMESPEED");
    CHECK(0, "t.db", "--", PYTHON_BOT, "controller", port);
    ck_assert(!peer_has_input(control));
}

TEST(capture_ends_after_the_server_has_closed_though_the_bot_keeps_its_socket)
{
    expect_status(RECORD("--timeout", "0.5", "--connect-timeout", "30", "--", PYTHON_BOT, "stay"),
                  0);
    ck_assert_str_eq(RUN("sqlite3", "t.db", "SELECT ending FROM run").out, "stopped\n");
}

TEST(the_start_and_the_end_of_the_output_are_on_the_tape_among_the_lines)
{
    expect_status(RECORD("--", PYTHON_BOT, "chatter", "5000"), 0);
    const char *const listing = GBTAPE_OK("cat", "t.db", "--output");

    assert_contains(listing, "\tstdout\tline 0 PASSWORD {Password ******}");
    assert_contains(listing, " lines were not kept\n");
    assert_lacks(listing, "line 2500 ");
    assert_contains(listing, "line 4999 ");
    ck_assert(strstr(listing, "line 0 ") < strstr(listing, "HELLO_BOT"));
    assert_lacks(GBTAPE_OK("cat", "t.db"), "stdout");
    assert_contains(GBTAPE_OK("cat", "t.db", "--output", "--format", "json", "--grep", "line 0"),
                    "\"run\":1,\"stream\":\"stdout\",\"text\":\"line 0 ");
    import_text("again.db", listing);
    ck_assert_str_eq(recorded_bytes("again.db", 1, "server").data,
                     recorded_bytes("t.db", 1, "server").data);
}

TEST(clients_that_were_started_elsewhere_get_a_run_s_connections_on_their_routes)
{
    expect_status(RECORD("--", PYTHON_BOT, "controller"), 0);
    struct process replay = START_GBTAPE("replay", "t.db", "--listen", "0", "--speed", "max");
    const uint16_t bot_port = process_await_port(&replay);

    ck_assert_str_eq(peer_read_line(peer_connect(process_await_port(&replay))),
                     "HELLO_CONTROL_SERVER");
    ck_assert_str_eq(peer_read_line(peer_connect(bot_port)), "HELLO_BOT");
    expect_status(process_stop(&replay, SIGINT), 0);
}
