/* Breakpoints, and bots that an IDE starts. */
#include <fcntl.h>
#include <sys/stat.h>

#include "lib/util/file.h"
#include "tests/support/arena.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"
#include "tests/world/game.h"

/* The commands that a replay prints, without their times. */
static const char *commands_in(const char *traffic)
{
    struct buffer commands = {0};

    for (const char *at = traffic; (at = strstr(at, "\tC\tROTATE")) != NULL; at++)
        buffer_printf(&commands, "%.*s\n", (int)strcspn(at, "\n"), at);
    ck_assert_uint_gt(commands.size, 0);
    return keep(&commands).data;
}

/* Its standard input is the pipe "keys", which `*keys` writes to. */
#define START_WITH_KEYS(keys, ...)                                                                 \
    (mkfifo("keys", 0600), *(keys) = open("keys", O_RDWR | O_CLOEXEC),                             \
     START("sh", "-c", "exec \"$@\" <keys", "sh", __VA_ARGS__))

static void type(int keys, const char *text)
{
    ck_assert(file_write_all(keys, span_of(text)));
}

TEST(debugging_plays_from_the_true_start_up_to_the_moment)
{
    /* Live, two batches could come in one read. */
    import_quiet_match("map.db", storeys_handshake(DEATHMATCH));
    GBTAPE_OK("rematch", "map.db", "t.db", "--time", "12", "--", NODE_BOT, "timeout");
    const struct outcome debug = GBTAPE("replay", "t.db", "--debug", "--from", "batch:30",
                                        "--traffic", "--", NODE_BOT, "timeout");

    assert_contains(expect_status(debug, 0).err, "(batch 29)");
    ck_assert_str_eq(commands_in(debug.out), commands_in(GBTAPE_OK("replay", "t.db", "--traffic",
                                                                   "--", NODE_BOT, "timeout")));
    assert_contains(expect_status(GBTAPE("replay", "t.db", "--debug"), 2).err, "--attach");
}

/* Were the tape to go on, the reader would run ahead, and the worker see another time. */
TEST(the_tape_stands_while_one_thread_is_in_pdb)
{
    int keys = -1;

    import_story("t.db", 9, NO_EVENTS);
    struct process replay =
        START_WITH_KEYS(&keys, build_path("gbtape"), "replay", "t.db", "--debug", "--timeout",
                        "0.01", "--traffic", "--", PYTHON_BOT, "worker", "breaks");
    process_await_out(&replay, "-> if number");
    type(keys, "p 'waiting', batches.qsize()\n");
    process_await_out(&replay, "waiting', ");
    type(keys, "p 'still', batches.qsize()\n");
    ck_assert_str_eq(process_await_out(&replay, "still', "), "0)");
    /* Any sooner, and a row of traffic could be printed inside that answer. */
    type(keys, "continue\n");
    ck_assert_str_eq(
        commands_in(expect_status(process_wait(&replay), 0).out),
        commands_in(GBTAPE_OK("replay", "t.db", "--traffic", "--", PYTHON_BOT, "worker")));
}

TEST(a_bot_under_gdb_keeps_its_seed)
{
    expect_status(RECORD("--", CPP_BOT, "random_device"), 0);
    const char *const traffic =
        GBTAPE_OK("replay", "t.db", "--debug", "--traffic", "--", "gdb", "-nx", "-batch", "-ex",
                  "break think", "-ex", "ignore 1 4", "-ex", "run", "-ex", "delete", "-ex",
                  "continue", "--args", CPP_BOT, "random_device");

    assert_contains(traffic, "Breakpoint 1, ");
    ck_assert_str_eq(commands_in(traffic), commands_in(GBTAPE_OK("cat", "t.db")));
}

TEST_EACH(the_tape_stands_while_one_java_thread_is_at_a_breakpoint, sleeps, 2)
{
    int keys = -1;

    import_story("t.db", 4, NO_EVENTS);
    struct process replay =
        START_GBTAPE("replay", "t.db", "--debug", "--traffic", "--", "java",
                     "-agentlib:jdwp=transport=dt_socket,server=y,address=127.0.0.1:0", "-cp",
                     build_path("tests/bots"), "Habits", "random");
    const char *const port = process_await_out(&replay, "at address: ");
    struct process jdb = START_WITH_KEYS(&keys, "jdb", "-attach", format("127.0.0.1:%s", port));

    process_await_out(&jdb, "VM Started");
    type(keys, "stop thread in Habits.turnAtRandom\ncont\n");
    process_await_out(&jdb, "bci=");
    /* Neither resuming another thread nor a method that sleeps may let the tape go on. */
    type(keys, "threads\n");
    const long other = strtol(process_await_out(&jdb, "FinalizerThread)"), NULL, 0);
    process_await_out(&jdb, " main ");
    const long stopped = strtol(process_await_out(&jdb, "(java.lang.Thread)"), NULL, 0);
    type(keys, format("suspend %ld\nresume %ld\nthread %ld\n", other, other, stopped));
    type(keys, sleeps ? "eval java.lang.Thread.sleep(10L)\n" : "eval 6 * 7\n");
    process_await_out(&jdb, sleeps ? "<void value>" : "= 42");
    type(keys, "clear Habits.turnAtRandom\n");
    process_await_out(&jdb, "Removed");
    type(keys, "resume\n");
    const char *const commands = commands_in(expect_status(process_wait(&replay), 0).out);
    ck_assert_uint_eq(count_occurrences(commands, "ROTATE"), 4);
    /* The sleep has moved the thread's clock, from which Math.random takes its seed. */
    if (!sleeps)
        ck_assert_str_eq(commands, commands_in(GBTAPE_OK("replay", "t.db", "--traffic", "--",
                                                         JAVA_BOT, "random")));
    process_stop(&jdb, SIGKILL);
}

TEST_EACH(a_jvm_that_is_told_not_to_wait_for_its_debugger_plays_at_once, uses_file, 2)
{
    const char *const agent =
        "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0";

    import_story("t.db", 4, NO_EVENTS);
    write_file("options", span_of(uses_file ? agent : "-Dunused"));
    setenv("JDK_JAVA_OPTIONS", uses_file ? "-Dunused" : agent, true);
    const char *const traffic =
        GBTAPE_OK("replay", "t.db", "--debug", "--traffic", "--", "java", "@options", "-cp",
                  build_path("tests/bots"), "Habits", "random");
    assert_contains(traffic, "at address: ");
    ck_assert_uint_eq(count_occurrences(commands_in(traffic), "ROTATE"), 4);
}

/* The one line that `gbtape env` prints, for a home in the test's folder. */
static const char *variable_to_paste(void)
{
    char *const folder = realpath(".", NULL);

    setenv("XDG_DATA_HOME", folder, true);
    free(folder);
    const char *const text = GBTAPE_OK("env");
    return format("%.*s", (int)strcspn(text, "\n"), text);
}

TEST(a_bot_that_somebody_else_starts_is_recorded_and_replayed_like_any_other)
{
    const char *const variable = variable_to_paste();
    struct process arena =
        START(build_path("arena"), "--listen", "0", "--seconds", "9", "--speed", "25");
    struct process capture = START_GBTAPE("capture", "t.db", "--attach", "--route",
                                          format("0=%u", process_await_port(&arena)));

    process_await_port(&capture);
    const char *const live = expect_status(RUN("env", variable, PYTHON_BOT, "children"), 0).out;
    ck_assert_str_eq(expect_status(process_wait(&capture), 0).out, "");
    process_stop(&arena, SIGINT);
    ck_assert_int_eq(recorded_connection("t.db", 1).controls, CONTROL_ALL);
    assert_contains(GBTAPE_OK("check", "t.db", "--", PYTHON_BOT, "children"), "match the tape");

    struct process replay = START_GBTAPE("replay", "t.db", "--attach");
    process_await_port(&replay);
    ck_assert_str_eq(RUN("env", variable, PYTHON_BOT, "children").out, live);
    expect_status(process_wait(&replay), 0);
}

static const char *const attached_failures[][2] = {
    {"crash=3", "crashed (exit status 3)"}, {"kill=3", "crashed (a signal)"}, {"hang=3", "hangs"}};

TEST_EACH(an_attached_bot_s_failure_is_reported_and_it_is_ended, index, COUNT_OF(attached_failures))
{
    const char *const variable = variable_to_paste();

    import_story("t.db", 9, NO_EVENTS);
    struct process replay = START_GBTAPE("replay", "t.db", "--attach", "--timeout", "1");
    process_await_port(&replay);
    ck_assert_int_ne(RUN("env", variable, TRICKY_BOT, attached_failures[index][0]).status, 0);
    assert_contains(expect_status(process_wait(&replay), 1).err, attached_failures[index][1]);
}

TEST(the_variables_change_nothing_while_no_gbtape_waits_and_are_one_user_s_alone)
{
    const char *const variable = variable_to_paste();
    struct stat folder;

    import_story("t.db", 2, NO_EVENTS);
    struct process replay = START_GBTAPE("replay", "t.db", "--attach");
    process_await_port(&replay);
    assert_contains(expect_status(GBTAPE("replay", "t.db", "--attach"), 2).err,
                    "another gbtape is waiting");
    process_stop(&replay, SIGKILL);
    const struct outcome alone = RUN("env", "-i", variable, "/usr/bin/env");
    ck_assert_str_eq(alone.out, format("%s\n", variable));
    ck_assert_str_eq(alone.err, "");
    ck_assert(stat("gbtape", &folder) == 0 && (folder.st_mode & 0777) == 0700);
    ck_assert_int_eq(chmod(".", 0777), 0);
    assert_contains(expect_status(GBTAPE("env"), 2).err, "another user can change");
}
