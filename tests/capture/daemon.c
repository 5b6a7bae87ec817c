/* Running unattended: rotation, limits, loops and clocks. */
#include <fcntl.h>
#include <regex.h>

#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "tests/support/rig.h"

static struct pair greet(const struct rig *rig, const char *greeting)
{
    const struct pair pair = rig_connect(rig);

    pass_through(pair.server, pair.bot, span_of(greeting));
    return pair;
}

static void hang_up(struct pair pair)
{
    close(pair.server);
    ck_assert_uint_eq(peer_read_all(pair.bot).size, 0);
    close(pair.bot);
}

static bool matches(const char *text, const char *pattern)
{
    regex_t compiled;

    ck_assert_int_eq(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE), 0);
    const bool is_match = regexec(&compiled, text, 0, NULL, 0) == 0;
    regfree(&compiled);
    return is_match;
}

TEST(a_hangup_starts_a_new_tape_and_splits_no_connection)
{
    struct rig rig = rig_start();
    const struct pair old = greet(&rig, "old ");

    kill(rig.capture.pid, SIGHUP);
    process_await_err(&rig.capture, "recording to t-2.db");
    greet(&rig, "new");
    pass_through(old.server, old.bot, SPAN("and whole"));
    hang_up(old);
    process_await_err(&rig.capture, "closed t.db");
    GBTAPE_OK("verify", "t.db");
    rig_stop(&rig, 0);
    ck_assert_str_eq(GBTAPE_OK("cat", "t.db", "--raw", "server"), "old and whole");
    ck_assert_str_eq(GBTAPE_OK("cat", "t-2.db", "--raw", "server"), "new");
}

TEST(each_match_can_have_a_tape_of_its_own)
{
    struct rig rig = rig_start_with(WORDS(NULL), WORDS("t.db", "--rotate-matches"));

    for (int match = 0; match < 2; match++) {
        const struct pair first = greet(&rig, "HELLO_BOT\r\n");
        const struct pair second = greet(&rig, "HELLO_BOT\r\n");

        hang_up(first);
        hang_up(second);
        process_await_err(&rig.capture, "2 connections recorded");
    }
    rig_stop(&rig, 0);
    ck_assert_str_eq(RUN("env", "LC_ALL=C", "ls").out, "t-2.db\nt.db\n");
}

TEST(a_bot_that_keeps_reconnecting_loses_nothing_and_scatters_no_tapes)
{
    enum { VISITS = 300 };
    struct rig rig = rig_start_with(WORDS(NULL), WORDS("t.db", "--rotate-matches"));

    for (int i = 0; i < VISITS; i++)
        hang_up(greet(&rig, "HELLO_BOT\r\n"));
    process_await_err(&rig.capture, "recording to t-4.db");
    await_recorded("t-4.db", VISITS - 3, 11);
    process_stop(&rig.capture, SIGKILL);
    ck_assert_str_eq(RUN("sh", "-c", "LC_ALL=C ls *.db").out, "t-2.db\nt-3.db\nt-4.db\nt.db\n");
}

TEST(a_tape_that_passes_its_size_is_followed_by_another)
{
    struct rig rig = rig_start_with(WORDS(NULL), WORDS("t.db", "--rotate-size", "100k"));
    const struct pair big = rig_connect(&rig);

    pass_through(big.server, big.bot, random_bytes(1, 200000));
    process_await_err(&rig.capture, "recording to t-2.db");
    greet(&rig, "next");
    rig_stop(&rig, 0);
    ck_assert_uint_eq(recorded_bytes("t.db", 1, "server").size, 200000);
    ck_assert_str_eq(recorded_bytes("t-2.db", 1, "server").data, "next");
}

TEST(names_and_log_lines_carry_the_date)
{
    struct rig rig = rig_start_with(WORDS(NULL), WORDS("cup-%Y%m%d-100%%.db"));
    const char *const log = rig_stop(&rig, 0).err;

    ck_assert(matches(RUN("ls").out, "^cup-2[0-9]{7}-100%\\.db$"));
    ck_assert(matches(log, "^2[0-9]{3}-[0-9-]{5}T[0-9:]{8}Z recording to cup-"));
    ck_assert(matches(log, "^listening on 127\\.0\\.0\\.1:[0-9]+$"));
}

TEST_EACH(a_route_to_itself_is_refused, form, 3)
{
    static const char *const hosts[][2] = {
        {"127.0.0.1", "localhost"}, {"0.0.0.0", "127.0.0.1"}, {"127.0.0.1", "0.0.0.0"}};
    uint16_t port = 0;

    close(peer_listen(&port));
    const char *const route = format("%s:%u=%s:%u", hosts[form][0], port, hosts[form][1], port);
    assert_contains(expect_status(GBTAPE("capture", "t.db", "--route", route), 2).err,
                    "points at gbtape itself");
    ck_assert(!file_exists("t.db"));
}

TEST_EACH(a_client_too_many_is_refused_and_the_rest_play_on, lacks_descriptors, 2)
{
    struct rig rig = lacks_descriptors
                         ? rig_start_with(WORDS("prlimit", "--nofile=24:24"), WORDS("t.db"))
                         : rig_start_with(WORDS(NULL), WORDS("t.db", "--max-connections", "3"));
    const struct pair first = greet(&rig, "HELLO_BOT\r\n");
    const struct pair silent = rig_connect(&rig);
    int last = -1;

    for (int i = 0; i < 24; i++)
        last = peer_connect(rig.port);
    ck_assert_str_eq(peer_read_all(last).data, "HELLO_BOT {ServerFull True}\r\n");
    assert_contains(process_await_err(&rig.capture, "refused 127.0.0.1"),
                    lacks_descriptors ? "file descriptors" : "--max-connections");
    pass_through(first.bot, first.server, SPAN("READY\r\n"));
    hang_up(silent);
    process_await_err(&rig.capture, "closed by the server");
    peer_send(peer_connect(rig.port), SPAN("late"));
    process_await_err(&rig.capture, " -> ");
    rig_stop(&rig, 0);
}

TEST(a_jump_of_the_wall_clock_does_not_move_tape_time)
{
    for (int run = 0; run < 2; run++) {
        struct rig rig = rig_start_with(
            WORDS("env", format("LD_PRELOAD=%s", build_path("tests/preload/wall_clock.so"))),
            WORDS("t.db"));
        const struct pair pair = greet(&rig, "before\r\n");

        write_file("days", span_head(SPAN("12"), (size_t)run + 1));
        pass_through(pair.server, pair.bot, SPAN("after\r\n"));
        rig_stop(&rig, 0);
    }
    const struct connection first = recorded_connection("t.db", 1);
    const struct connection second = recorded_connection("t.db", 2);
    ck_assert_int_eq(second.start_unix_us, first.start_unix_us - 86400 * SECOND);
    ck_assert_int_gt(first.end_us, first.start_us);
    ck_assert_int_gt(second.start_us, first.end_us);
    ck_assert_int_lt(second.end_us, 3600 * SECOND);
}

TEST(a_tape_that_was_moved_away_does_not_share_its_name_and_log_with_the_next)
{
    struct rig rig = rig_start();

    greet(&rig, "old");
    ck_assert_int_eq(rename("t.db", "moved.db"), 0);
    kill(rig.capture.pid, SIGHUP);
    process_await_err(&rig.capture, "recording to t-2.db");
    rig_stop(&rig, 0);
    ck_assert_str_eq(GBTAPE_OK("cat", "moved.db", "--raw", "server"), "old");
}

TEST(deleting_the_tape_is_noticed)
{
    struct rig rig = rig_start();

    ck_assert_int_eq(unlink("t.db"), 0);
    process_await_err(&rig.capture, "t.db has been deleted");
    rig_stop(&rig, 1);
}

TEST(a_log_that_nobody_reads_holds_nothing_up)
{
    struct rig rig = rig_start();

    ck_assert_int_gt(fcntl(rig.capture.fds[1], F_SETPIPE_SZ, 4096), 0);
    for (int i = 0; i < 200; i++)
        hang_up(greet(&rig, "HELLO_BOT\r\n"));
    await_recorded("t.db", 200, 11);
    rig_stop(&rig, 0);
}
