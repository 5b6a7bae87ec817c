/* How a bot is started, watched, reported on and ended. */
#include <errno.h>
#include <sys/wait.h>

#include "lib/util/file.h"
#include "tests/support/arena.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

static bool is_alive(const char *pid)
{
    return kill((pid_t)strtol(pid, NULL, 10), 0) == 0 || errno != ESRCH;
}

TEST(the_address_is_in_the_arguments_the_environment_and_pogamut_s_properties)
{
    import_story("t.db", 2, NO_EVENTS);
    struct process replay =
        START("env", "JAVA_TOOL_OPTIONS=-Dusers.own=kept", build_path("gbtape"), "replay", "t.db",
              "--", "sh", "-c", "echo $0 $GBTAPE_HOST:$GBTAPE_PORT; exec \"$@\"", "{host}:{port}",
              JAVA_BOT, "properties");
    const uint16_t port = process_await_port(&replay);

    ck_assert_str_eq(
        expect_status(process_wait(&replay), 0).out,
        format("127.0.0.1:%u 127.0.0.1:%u\nkept\n127.0.0.1:%u\n127.0.0.1:%u\n127.0.0.1:%u\n", port,
               port, port, port + 1, port + 2));
}

TEST(hashes_are_the_same_for_every_seed_unless_that_is_switched_off)
{
    import_story("t.db", 1, NO_EVENTS);
    ck_assert_str_eq(GBTAPE_OK("replay", "t.db", "--seed=1", "--", PYTHON_BOT, "hashes"),
                     GBTAPE_OK("replay", "t.db", "--seed=2", "--", PYTHON_BOT, "hashes"));
    ck_assert_str_ne(
        GBTAPE_OK("replay", "t.db", "--seed=1", "--no-stable-hashes", "--", PYTHON_BOT, "hashes"),
        GBTAPE_OK("replay", "t.db", "--seed=2", "--no-stable-hashes", "--", PYTHON_BOT, "hashes"));
    ck_assert_str_eq(GBTAPE_OK("replay", "t.db", "--", JAVA_BOT, "hashes"), "equal\n");
    ck_assert_str_eq(GBTAPE_OK("replay", "t.db", "--no-stable-hashes", "--", JAVA_BOT, "hashes"),
                     "unequal\n");
}

/* What the bot said of its clock and random bytes. */
static const char *clock_and_random_with(const char *option)
{
    const char *const traffic = GBTAPE_OK("replay", "t.db", "--traffic", option, "--", TRICKY_BOT);
    const char *const message = strstr(traffic, "{Text ");

    ck_assert_ptr_nonnull(message);
    return format("%.*s", (int)strcspn(message, "}"), message);
}

TEST(the_clock_and_the_random_bytes_are_the_tape_s_unless_switched_off_or_reseeded)
{
    import_story("t.db", 2, NO_EVENTS);
    const char *const usual = clock_and_random_with("--once");
    const char *const random = strrchr(usual, ' ');

    assert_contains(usual, "{Text 1577836800 ");
    ck_assert_str_eq(clock_and_random_with("--once"), usual);
    assert_lacks(clock_and_random_with("--no-clock"), "1577836800");
    assert_contains(clock_and_random_with("--no-clock"), random);
    assert_contains(clock_and_random_with("--no-random"), "1577836800");
    assert_lacks(clock_and_random_with("--no-random"), random);
    const char *const reseeded = clock_and_random_with("--seed=5");
    assert_lacks(reseeded, "1577836800");
    assert_lacks(reseeded, random);
    ck_assert_str_eq(clock_and_random_with("--seed=5"), reseeded);
}

static const char *const failures[][2] = {
    {"crash=3", "The bot crashed (exit status 3) at game time 103.00 (batch 3)"},
    {"crash=9", "The bot crashed (exit status 3) at game time 109.00 (batch 9)"},
    {"kill=3", "The bot crashed (signal 9, Killed) at game time 103.00"},
    {"leave=3", "The bot left early (exit status 0) at game time 103.00"},
    {"hang=3", "The bot hangs (blocked for 1 s) at game time 103.00"},
    {"spin=3", "The bot spins (busy for 1 s) at game time 103.00"},
    {"mute", "The bot hangs (no INIT in 1 s) before the first batch"},
    {"port=0", "The bot never connected (exit status 2)"},
};

TEST_EACH(each_failure_is_reported_as_what_it_is, index, COUNT_OF(failures))
{
    import_story("t.db", 9, NO_EVENTS);
    const struct outcome replay =
        GBTAPE("replay", "t.db", "--timeout", "1", "--", TRICKY_BOT, failures[index][0]);

    assert_contains(expect_status(replay, 1).err, failures[index][1]);
}

TEST(a_report_has_the_last_lines_and_the_end_of_the_output)
{
    import_story("t.db", 9, NO_EVENTS);
    const char *const report =
        expect_status(GBTAPE("check", "t.db", "--", TRICKY_BOT, "crash=3"), 1).out;

    assert_contains(report, "    END {Time 103.00}\n  The end of its output:\n    out of cheese\n");
    assert_contains(report, "gbtape replay t.db --connection 1 --to 3.000000 -- ");
}

TEST(a_bot_that_never_connects_is_given_up_on_and_one_that_is_not_there_is_an_error)
{
    import_story("t.db", 2, NO_EVENTS);
    assert_contains(
        expect_status(GBTAPE("check", "t.db", "--timeout", "0.1", "--", "sleep", "1000"), 1).out,
        "never connected (waited 0.1 s)");
    assert_contains(expect_status(GBTAPE("check", "t.db", "--", "./absent"), 2).err,
                    "cannot start the bot './absent': No such file");
}

TEST(a_script_that_leaves_the_bot_running_behind_it_is_followed)
{
    import_story("t.db", 9, NO_EVENTS);
    GBTAPE_OK("check", "t.db", "--update", "--", TRICKY_BOT, "slow");
    GBTAPE_OK("check", "t.db", "--", "sh", "-c", "$0 slow &", TRICKY_BOT);
    assert_contains(
        expect_status(GBTAPE("check", "t.db", "--", "sh", "-c", "$0 crash=4 &", TRICKY_BOT), 1).out,
        "crashed (exit status 3)");
}

TEST_EACH(nothing_that_the_bot_started_outlives_the_run, ending, 3)
{
    static const int signals[] = {0, SIGINT, SIGKILL};

    import_story("t.db", 9, NO_EVENTS);
    struct process replay =
        START_GBTAPE("replay", "t.db", "--", "sh", "-c",
                     "trap '' TERM; (setsid sleep 1000 & echo stray $!); exec $0 $1", TRICKY_BOT,
                     ending == 0 ? "crash=2" : "hang=2");
    const char *const stray = process_await_out(&replay, "stray ");

    /* Its pipes close only when the reaper has gone, which is last. */
    process_stop(&replay, signals[ending]);
    ck_assert(!is_alive(stray));
}

TEST(a_live_run_is_repeated_by_its_replay_and_a_change_is_caught_at_its_batch)
{
    expect_status(RECORD("--", TRICKY_BOT, "slow", "threads"), 0);
    ck_assert_int_eq(recorded_connection("t.db", 1).controls, CONTROL_ALL);
    assert_contains(
        GBTAPE_OK("check", "t.db", "--repeat", "3", "--", TRICKY_BOT, "slow", "threads"),
        "match the tape");
    const char *const report =
        expect_status(GBTAPE("check", "t.db", "--", TRICKY_BOT, "slow", "threads", "change=11"), 1)
            .out;
    assert_contains(report, "1 difference from the tape");
    assert_contains(report, "(batch 11)");
    expect_status(GBTAPE("check", "t.db", "--no-clock", "--", TRICKY_BOT), 1);
}

TEST(a_crash_seen_live_comes_back_in_the_replay)
{
    const struct outcome live = RECORD("--", TRICKY_BOT, "crash=6");

    assert_contains(expect_status(live, 1).err, "crashed (exit status 3)");
    GBTAPE_OK("verify", "t.db");
    assert_contains(expect_status(GBTAPE("replay", "t.db", "--", TRICKY_BOT, "crash=6"), 1).err,
                    "(batch 6)");
}

TEST(another_client_of_the_recorder_is_not_taken_for_the_bot)
{
    struct rig rig = rig_start_with(WORDS(NULL), WORDS("t.db", "--", "sleep", "1000"));
    const struct pair stranger = rig_connect(&rig);

    pass_through(stranger.server, stranger.bot, SPAN("HELLO_BOT\r\n"));
    rig_stop(&rig, 0);
    ck_assert_int_eq(recorded_connection("t.db", 1).controls, 0);
}

TEST(a_script_may_probe_the_port_before_it_starts_the_bot)
{
    const char *const script = ": >/dev/tcp/{host}/{port}; exec $0";

    expect_status(RECORD("--", "bash", "-c", script, TRICKY_BOT), 0);
    const char *const report = GBTAPE_OK("check", "t.db", "--", "bash", "-c", script, TRICKY_BOT);
    assert_contains(report, "connection 2 (Tricky)");
    assert_contains(report, "1 connection: 1 passed");
}

TEST(an_interrupt_ends_a_run_whose_output_nobody_reads)
{
    import_story("t.db", 2, NO_EVENTS);
    struct process replay = START_GBTAPE("replay", "t.db", "--", "yes");
    siginfo_t ending;

    peer_await_input(replay.fds[0]);
    kill(replay.pid, SIGINT);
    ck_assert_int_eq(waitid(P_PID, (id_t)replay.pid, &ending, WEXITED | WNOWAIT), 0);
    expect_status(process_wait(&replay), 0);
}

TEST(node_is_given_the_seed_on_its_command_line)
{
    import_story("t.db", 2, NO_EVENTS);
    ck_assert_int_eq(symlink("/bin/echo", "node"), 0);
    ck_assert_str_eq(GBTAPE("replay", "t.db", "--seed", "4", "--", "./node", "bot.js").out,
                     "--random-seed=5 bot.js\n");
    ck_assert_str_eq(GBTAPE("replay", "t.db", "--no-random", "--", "./node", "bot.js").out,
                     "bot.js\n");
}
