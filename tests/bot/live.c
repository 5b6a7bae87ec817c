/* The live match comes first, and the tape repeats or says why not. How quickly is a benchmark. */
#include <signal.h>

#include "tests/support/arena.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

static const char *const thinkers[][2] = {{"planner", NULL}, {"search", "0.05"}, {"load", NULL}};

TEST_EACH(a_bot_that_thinks_for_long_stays_under_control_and_repeats, index, COUNT_OF(thinkers))
{
    assert_contains(
        expect_status(RECORD("--", THINKING_BOT, thinkers[index][0], thinkers[index][1]), 0).err,
        "gbtape delayed the bot's reads and timers by");
    ck_assert_int_eq(recorded_connection("t.db", 1).controls, CONTROL_ALL);
    assert_contains(CHECK(0, "t.db", "--", THINKING_BOT, thinkers[index][0], thinkers[index][1]),
                    "match the tape");
}

TEST(a_quick_bot_answers_beside_a_slow_team_mate)
{
    expect_status(arena_record(WORDS("--", THINKING_BOT, "slow_mate"), 2), 0);
    assert_contains(GBTAPE_OK("info", "t.db"), "so others ran beside it");
    ck_assert_uint_gt(count_occurrences(GBTAPE_OK("cat", "t.db"), "C\tSTOP"), 24);
}

TEST(a_race_is_neither_ok_nor_a_failure)
{
    assert_contains(expect_status(RECORD("--", THINKING_BOT, "race"), 0).err,
                    "A replay may differ from");
    const char *const report = CHECK(2, "t.db", "--", THINKING_BOT, "race");

    assert_contains(report, "UNCLEAR: t.db");
    assert_contains(report, "Save a baseline");
}

TEST(an_exact_recording_has_no_overlap)
{
    expect_status(RECORD("--exact", "--", THINKING_BOT, "planner"), 0);
    assert_contains(GBTAPE_OK("info", "t.db", "--format", "json"), "\"repeatable\": true");
    CHECK(0, "t.db", "--", THINKING_BOT, "planner");
}

TEST(a_team_is_still_joining_when_its_first_batches_come_at_once)
{
    expect_status(RECORD("--", THINKING_BOT, "team_start"), 0);
    assert_contains(GBTAPE_OK("info", "t.db", "--format", "json"), "\"repeatable\": true");
}

TEST(a_bot_that_is_far_behind_when_the_server_closes_passes)
{
    expect_status(RECORD("--timeout", "2s", "--", THINKING_BOT, "slow", "0.1"), 0);
    CHECK(0, "t.db", "--timeout", "2s", "--", THINKING_BOT, "slow", "0.1");
}

TEST_EACH(a_bot_that_is_in_mid_turn_when_the_server_closes_or_resets_passes, resets, 2)
{
    struct process server = START(
        PYTHON, "-c",
        "import socket, struct, sys\n"
        "server = socket.create_server(('127.0.0.1', 0))\n"
        "print('port', server.getsockname()[1], flush=True)\n"
        "bot = server.accept()[0]\n"
        "for line in (b'HELLO_BOT', b'EHS', b'BEG {Time 1}\\r\\nEND {Time 1}\\r\\nBEG\\r\\nEND'):\n"
        "    bot.send(line + b'\\r\\n'); bot.recv(99)\n"
        "bot.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack('ii', "
        "int(sys.argv[1]), 0))\n",
        resets ? "1" : "0");

    GBTAPE_OK("capture", "t.db", format("--route=0=%s", process_await_out(&server, "port ")), "--",
              THINKING_BOT, "slow", "0.2");
    assert_contains(GBTAPE_OK("cat", "t.db"), "C\tROTATE");
    CHECK(0, "t.db", "--", THINKING_BOT, "slow", "0.2");
    process_stop(&server, SIGTERM);
}

TEST_EACH(a_bot_that_gives_up_at_an_exception_fails_and_one_that_leaves_does_not, index, 3)
{
    const char *const manner = WORDS("at_once", "later", "routine")[index];
    const int status = index == 0;

    expect_status(RECORD("--timeout", "2s", "--", PYTHON_BOT, "give_up", manner), status);
    assert_contains(CHECK(status, "t.db", "--", PYTHON_BOT, "give_up", manner),
                    status != 0 ? "failed with AttributeError" : "match the tape");
}
