/* Kills and failing disks. */
#include <sys/socket.h>

#include "lib/tape/read/cursor.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"
#include "lib/util/rng.h"
#include "tests/support/rig.h"

/* More than the recorder holds in memory for a disk that takes nothing. */
enum { FLOOD_BYTES = 40000000 };

/* Asserts that what the server sent is on the tape or in its gaps. Returns how much is in those. */
static size_t count_lost_bytes(struct span sent)
{
    struct error error;
    struct tape *const tape = tape_open_quietly("t.db", &error);
    size_t lost = 0;

    assert_ok(tape, error);
    struct cursor *const cursor = cursor_open(tape, 1);
    for (struct record record; cursor_next(cursor, &record);) {
        ck_assert_uint_le(record.bytes.size + record.lost, sent.size);
        assert_same_bytes(record.bytes, span_head(sent, record.bytes.size));
        sent = span_skip(sent, record.bytes.size + record.lost);
        lost += record.lost;
    }
    ck_assert_uint_eq(sent.size, 0);
    cursor_close(cursor);
    tape_close(tape);
    return lost;
}

static void assert_holds_prefix(const char *tape, const char *side, struct span sent)
{
    const struct span recorded =
        outcome_bytes(expect_status(GBTAPE("cat", tape, "--raw", side), 0));

    assert_same_bytes(recorded, span_head(sent, recorded.size));
}

/* Ten recorders at a time, each killed at a moment of its own among the first commits. */
TEST_EACH(a_kill_at_any_moment_leaves_a_prefix_of_each_stream, round, 10)
{
    enum { RECORDERS = 10, CHUNK = 3000, MOST_CHUNKS = 4000 };
    const struct span sent = random_bytes((uint64_t)round, (size_t)CHUNK * MOST_CHUNKS);
    struct rng rng = {(uint64_t)round};
    struct rig rigs[RECORDERS];
    struct pair pairs[RECORDERS];
    int64_t kill_us[RECORDERS];

    for (size_t i = 0; i < RECORDERS; i++) {
        rigs[i] = rig_start_with(WORDS(NULL), WORDS(format("%zu.db", i)));
        pairs[i] = rig_connect(&rigs[i]);
    }
    for (size_t i = 0; i < RECORDERS; i++)
        kill_us[i] = clock_monotonic_us() + (int64_t)rng_below(&rng, 300 * MILLISECOND);
    for (size_t chunk = 0, alive = RECORDERS; alive > 0; chunk++) {
        for (size_t i = 0; i < RECORDERS; i++) {
            if (kill_us[i] == NEVER)
                continue;
            pass_through(pairs[i].server, pairs[i].bot,
                         span_head(span_skip(sent, chunk * CHUNK), CHUNK));
            pass_through(pairs[i].bot, pairs[i].server, span_head(span_skip(sent, chunk * 9), 9));
            if (clock_monotonic_us() >= kill_us[i] || chunk + 1 == MOST_CHUNKS) {
                process_stop(&rigs[i].capture, SIGKILL);
                kill_us[i] = NEVER;
                alive--;
            }
        }
    }
    for (size_t i = 0; i < RECORDERS; i++) {
        assert_holds_prefix(format("%zu.db", i), "server", sent);
        assert_holds_prefix(format("%zu.db", i), "client", sent);
    }
}

TEST(a_flood_on_a_sound_disk_is_recorded_whole)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);
    const struct span sent = random_bytes(1, FLOOD_BYTES);

    pass_through(pair.server, pair.bot, sent);
    rig_stop(&rig, 0);
    ck_assert_uint_eq(count_lost_bytes(sent), 0);
    GBTAPE_OK("verify", "t.db");
}

/* Returns whether the run had as many calls as that. */
static bool record_with_failing_call(int call)
{
    uint16_t server_port = 0;
    const int listener = peer_listen(&server_port);
    struct process capture =
        START("env", format("LD_PRELOAD=%s", build_path("tests/preload/bad_disk.so")),
              format("BAD_DISK_CALL=%d", call), build_path("gbtape"), "capture", "t.db", "--route",
              format("0=%u", server_port));

    if (strncmp(process_await_err(&capture, " "), "gbtape: cannot write", 20) == 0) {
        /* It failed before there was a match to save. */
        expect_status(process_wait(&capture), 2);
    } else {
        const int bot = peer_connect(process_await_port(&capture));
        const int server = peer_accept(listener);

        pass_through(server, bot, SPAN("HELLO_BOT\r\n"));
        expect_status(process_stop(&capture, SIGINT), 0);
        ck_assert_msg(GBTAPE("verify", "t.db").status == 0, "call %d", call);
        ck_assert_str_eq(recorded_bytes("t.db", 1, "server").data, "HELLO_BOT\r\n");
        close(bot);
        close(server);
    }
    close(listener);
    unlink("t.db");
    return unlink("disk-failed") == 0;
}

TEST(any_one_failed_write_or_sync_loses_nothing)
{
    int call = 1;

    while (record_with_failing_call(call))
        call++;
    ck_assert_int_gt(call, 20);
}

TEST(a_failed_write_at_any_point_leaves_an_imported_tape_as_it_was)
{
    import_text("t.db", "0\t1\tS\tFIRST\n");
    write_file("more.tsv", SPAN("0\t1\tS\tSECOND\n"));
    const struct span before = read_file("t.db");
    for (int call = 1; call == 1 || unlink("disk-failed") == 0; call++) {
        const struct outcome import = RUN(
            "env", format("LD_PRELOAD=%s", build_path("tests/preload/bad_disk.so")),
            format("BAD_DISK_CALL=%d", call), build_path("gbtape"), "import", "t.db", "more.tsv");

        assert_contains(GBTAPE_OK("verify", "t.db"),
                        import.status == 0 ? "2 connections" : "1 connection");
        write_file("t.db", before);
    }
}

TEST_EACH(the_match_goes_on_over_a_full_or_hung_disk_and_the_gap_is_marked, is_hung, 2)
{
    const char *const trouble = is_hung ? "disk-hung" : "disk-full";
    const struct span sent = random_bytes(5, FLOOD_BYTES + 1000);
    struct rig rig = rig_start_on_bad_disk("UNUSED=1");
    const struct pair pair = rig_connect(&rig);

    write_file(trouble, SPAN(""));
    pass_through(pair.server, pair.bot, span_head(sent, FLOOD_BYTES));
    process_await_err(&rig.capture, "the tape will have a gap");
    ck_assert_int_eq(unlink(trouble), 0);
    if (is_hung)
        await_recorded("t.db", 1, 4000000);
    else
        process_await_err(&rig.capture, "the disk works again");
    pass_through(pair.server, pair.bot, span_skip(sent, FLOOD_BYTES));
    rig_stop(&rig, 1);
    ck_assert_uint_gt(count_lost_bytes(sent), 0);
    assert_contains(expect_status(GBTAPE("verify", "t.db"), 1).out, "a gap at");
    assert_contains(expect_status(GBTAPE("info", "t.db"), 1).out, " gap");
    expect_status(GBTAPE("stats", "t.db"), 1);
}

TEST(a_disk_that_is_full_for_a_moment_costs_nothing)
{
    const struct span sent = random_bytes(6, 500000);
    struct rig rig = rig_start_on_bad_disk("UNUSED=1");
    const struct pair pair = rig_connect(&rig);

    write_file("disk-full", SPAN(""));
    pass_through(pair.server, pair.bot, sent);
    process_await_err(&rig.capture, "disk is full");
    ck_assert_int_eq(unlink("disk-full"), 0);
    process_await_err(&rig.capture, "the disk works again");
    rig_stop(&rig, 0);
    ck_assert_uint_eq(count_lost_bytes(sent), 0);
}

TEST_EACH(without_room_at_the_end_the_gap_is_still_marked, has_size_limit, 2)
{
    const struct span sent = random_bytes(7, 3000000);
    struct rig rig = has_size_limit
                         ? rig_start_with(WORDS("prlimit", "--fsize=300000"), WORDS("t.db"))
                         : rig_start_on_bad_disk("UNUSED=1");
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.server, pair.bot, span_head(sent, 1000));
    await_recorded("t.db", 1, 1000);
    write_file("disk-full", SPAN(""));
    pass_through(pair.server, pair.bot, span_skip(sent, 1000));
    assert_contains(rig_stop(&rig, 1).err, "the tape is not whole");
    const size_t lost = count_lost_bytes(sent);
    ck_assert(lost > 0 && lost <= sent.size - 1000);
    assert_lacks(GBTAPE("verify", "t.db").out, "not closed");
}

TEST(a_new_tape_takes_over_from_one_that_cannot_be_written)
{
    struct rig rig = rig_start_with(WORDS("prlimit", "--fsize=300000"), WORDS("t.db"));
    const struct pair doomed = rig_connect(&rig);

    pass_through(doomed.server, doomed.bot, random_bytes(8, FLOOD_BYTES));
    kill(rig.capture.pid, SIGHUP);
    process_await_err(&rig.capture, "recording to t-2.db");
    const struct pair saved = rig_connect(&rig);
    pass_through(saved.server, saved.bot, SPAN("HELLO_BOT\r\n"));
    await_recorded("t-2.db", 1, 11);
    rig_stop(&rig, 1);
    GBTAPE_OK("verify", "t-2.db");
}
