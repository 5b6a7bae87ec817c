/* Bots in real languages, with timers, budgets and random numbers, repeat what they did live. */
#include <sys/stat.h>

#include "tests/support/arena.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

/* The last of the words is the habit. */
#define ASSERT_REPEATS(...)                                                                        \
    do {                                                                                           \
        expect_status(RECORD("--", __VA_ARGS__), 0);                                               \
        ck_assert_uint_gt(count_occurrences(GBTAPE_OK("cat", "t.db"), "C\tROTATE"), 5);            \
        assert_contains(GBTAPE_OK("check", "t.db", "--repeat", "2", "--", __VA_ARGS__),            \
                        "match the tape");                                                         \
    } while (false)

TEST_EACH(a_python_bot_repeats, habit, 3)
{
    ASSERT_REPEATS(PYTHON_BOT, WORDS("sleep_loop", "asyncio_timer", "budget")[habit]);
}

TEST_EACH(a_node_bot_repeats, habit, 2)
{
    ASSERT_REPEATS(NODE_BOT, WORDS("interval", "timeout")[habit]);
}

TEST_EACH(a_java_bot_repeats, habit, 3)
{
    ASSERT_REPEATS(JAVA_BOT, WORDS("random", "scheduled", "budget")[habit]);
}

TEST_EACH(a_cpp_bot_repeats, habit, 3)
{
    ASSERT_REPEATS(CPP_BOT, WORDS("random_device", "ifstream", "wait_until")[habit]);
}

TEST(a_future_waits_until_its_deadline)
{
    import_story("t.db", 1, NO_EVENTS);
    /* Three seconds in short waits, each of which ends 2% late as real ones do. */
    assert_contains(GBTAPE_OK("replay", "t.db", "--traffic", "--", CPP_BOT, "wait_until"),
                    "ROTATE {Amount 3060000}");
}

TEST(a_timer_s_commands_are_in_the_baseline)
{
    import_story("t.db", 3, NO_EVENTS);
    GBTAPE_OK("check", "t.db", "--update", "--", NODE_BOT, "interval");
    /* Every 20 ms and a little more, for the second that batch 2 lasts. */
    ck_assert_uint_eq(count_occurrences(read_file("t.db.1.baseline").data, "\n2\t102.00\t"), 49);
}

TEST(each_process_has_random_bytes_of_its_own_and_the_same_in_every_run)
{
    const char *const live = expect_status(RECORD("--", PYTHON_BOT, "children"), 0).out;
    const size_t line_size = strcspn(live, "\n") + 1;

    ck_assert_uint_eq(strlen(live), 5 * line_size);
    for (const char *line = live; *line != '\0'; line += line_size)
        ck_assert_uint_eq(count_occurrences(live, format("%.*s", (int)line_size, line)), 1);
    ck_assert_str_eq(GBTAPE_OK("replay", "t.db", "--", PYTHON_BOT, "children"), live);
}

TEST(a_search_that_a_timer_stops_ends_and_is_said_not_to_repeat)
{
    import_story("t.db", 3, NO_EVENTS);
    const char *const report =
        GBTAPE_OK("check", "t.db", "--update", "--timeout", "2", "--", PYTHON_BOT, "stop_flag");

    assert_contains(report, "its timers were run in real time");
    ck_assert_uint_eq(count_occurrences(read_file("t.db.1.baseline").data, "JUMP"), 3);
}

TEST(a_bot_whose_clock_is_behind_sees_no_false_timeout_from_its_database)
{
    const char *const script = "import socket, time\n"
                               "server = socket.create_server(('127.0.0.1', 0))\n"
                               "print('port', server.getsockname()[1], flush=True)\n"
                               "while True:\n"
                               "    client, _ = server.accept()\n"
                               "    client.recv(99); time.sleep(0.1); client.send(b'answer')\n";
    struct process database = START("python3", "-c", script);
    const char *const port = process_await_out(&database, "port ");

    ck_assert_str_eq(expect_status(RECORD("--", PYTHON_BOT, "ask_database", port), 0).out,
                     "answer\n");
    assert_contains(GBTAPE_OK("check", "t.db", "--", PYTHON_BOT, "ask_database", port),
                    "match the tape");
    process_stop(&database, SIGKILL);
}

TEST(a_static_program_is_said_to_be_beyond_control_and_the_tape_claims_none)
{
    const char *const bot = build_path("tests/bots/habits-static");

    assert_contains(expect_status(RECORD("--", bot, "ifstream"), 0).err, "beyond gbtape's control");
    ck_assert_int_eq(recorded_connection("t.db", 1).controls, 0);
    ck_assert_str_eq(RUN("sqlite3", "t.db", "SELECT controls FROM run").out, "0\n");
    const struct outcome check = GBTAPE("check", "t.db", "--", bot, "ifstream");
    assert_contains(expect_status(check, 2).err, "beyond gbtape's control");
}

TEST(a_bot_that_runs_as_another_user_is_under_control)
{
    if (geteuid() != 0)
        test_skip("only root can start a program as another user");
    write_file("bot", read_file(CPP_BOT));
    ck_assert(chmod("bot", 0755) == 0 && chmod(".", 0755) == 0);
    ASSERT_REPEATS("setpriv", "--reuid=65534", "./bot", "random_device");
    ck_assert_int_eq(recorded_connection("t.db", 1).controls, CONTROL_ALL);
}
