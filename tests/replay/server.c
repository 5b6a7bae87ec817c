/* The fake server, as a bot that was started elsewhere meets it. */
#include <sys/socket.h>

#include "lib/net/socket.h"
#include "replay/server/pace.h"
#include "tests/support/rig.h"
#include "tests/support/story.h"

struct playback {
    struct process replay;
    int bot;
};

#define SHOW(...)                                                                                  \
    show(START_GBTAPE("replay", "t.db", "--listen", "0", "--once", "--speed", "max", __VA_ARGS__))

static struct playback show(struct process replay)
{
    const int bot = peer_connect(process_await_port(&replay));

    return (struct playback){replay, bot};
}

static struct outcome finish(struct playback *playback)
{
    close(playback->bot);
    return expect_status(process_wait(&playback->replay), 0);
}

static void expect_waiting_for(struct playback *playback, const char *command)
{
    process_await_err(&playback->replay, format("waiting for the bot's %s", command));
    ck_assert(!peer_has_input(playback->bot));
}

TEST(it_waits_where_the_server_was_answering_and_says_for_what)
{
    import_text("t.db",
                "0\t1\tS\tHELLO_BOT\n1\t1\tC\tREADY\n2\t1\tS\tPASSWORD {BlockedByIP x}\n"
                "3\t1\tC\tPASSWORD {Password a}\n4\t1\tS\tPASSWDOK\n4\t1\tS\tSHS\n"
                "5\t1\tS\tEHS\n6\t1\tC\tINIT\n7\t1\tS\tINITED\n8\t1\tC\tMOVE\n9\t1\tS\tFIN\n");
    struct playback playback = SHOW(NULL);

    peer_expect(playback.bot, SPAN("HELLO_BOT\r\n"));
    expect_waiting_for(&playback, "READY");
    peer_send(playback.bot, SPAN("ready\r\n"));
    peer_expect(playback.bot, SPAN("PASSWORD {BlockedByIP x}\r\n"));
    expect_waiting_for(&playback, "PASSWORD");
    peer_send(playback.bot, SPAN("PASSWORD {Password other}\r\n"));
    peer_expect(playback.bot, SPAN("PASSWDOK\r\nSHS\r\nEHS\r\n"));
    peer_send(playback.bot, SPAN("CONF {Name early}\r\n"));
    expect_waiting_for(&playback, "INIT");
    peer_send(playback.bot, SPAN("INIT {Name B}\r\n"));
    ck_assert_str_eq(peer_read_all(playback.bot).data, "INITED\r\nFIN\r\n");
    finish(&playback);
}

TEST(a_recorded_bot_that_said_everything_at_once_does_not_deadlock_a_patient_one)
{
    import_text("t.db", "0\t1\tC\tREADY\n0\t1\tC\tINIT\n1\t1\tS\tHELLO_BOT\n2\t1\tS\tSHS\n"
                        "3\t1\tS\tEHS\n4\t1\tS\tINITED\n");
    struct playback playback = SHOW(NULL);

    peer_expect(playback.bot, SPAN("HELLO_BOT\r\n"));
    peer_send(playback.bot, SPAN("READY\r\n"));
    peer_expect(playback.bot, SPAN("SHS\r\nEHS\r\n"));
    expect_waiting_for(&playback, "INIT");
    peer_send(playback.bot, SPAN("INIT\r\n"));
    ck_assert_str_eq(peer_read_all(playback.bot).data, "INITED\r\n");
    finish(&playback);
}

TEST(a_dialect_without_ready_waits_for_init_alone)
{
    import_text("t.db", "0\t1\tS\tNFO {Level L}\n1\t1\tC\tINIT {ClassName P2AT}\n2\t1\tS\tSTA\n");
    struct playback playback = SHOW(NULL);

    peer_expect(playback.bot, SPAN("NFO {Level L}\r\n"));
    expect_waiting_for(&playback, "INIT");
    peer_send(playback.bot, SPAN("INIT\r\n"));
    ck_assert_str_eq(peer_read_all(playback.bot).data, "STA\r\n");
    finish(&playback);
}

TEST_EACH(it_ends_as_the_server_did_without_cutting_off_a_slow_reader, with_reset, 2)
{
    const struct span bytes = random_bytes(1, 6000000);
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.server, pair.bot, bytes);
    if (with_reset)
        socket_reset(pair.server);
    else
        shutdown(pair.server, SHUT_WR);
    peer_await_input(pair.bot);
    rig_stop(&rig, 0);

    struct playback playback = SHOW(NULL);
    for (struct span rest = bytes; rest.size > 0; rest = span_skip(rest, 100000)) {
        peer_send(playback.bot, SPAN("MOVE\r\n"));
        peer_expect(playback.bot, span_head(rest, 100000));
    }
    if (with_reset)
        peer_expect_reset(playback.bot);
    else
        ck_assert_uint_eq(peer_read_all(playback.bot).size, 0);
    finish(&playback);
}

TEST(reads_keep_their_boundaries_and_each_command_can_be_awaited)
{
    static const char *const reads[] = {"SEN {Ti", "me 1}\r", "\nSTA\r\n"};
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        pass_through(pair.server, pair.bot, span_of(reads[i]));
        pass_through(pair.bot, pair.server, SPAN("GETPATH {Id 1}\r\nMOVE {To 1}\r\n"));
    }
    rig_stop(&rig, 0);

    struct playback playback = SHOW("--await-commands");
    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        peer_expect(playback.bot, span_of(reads[i]));
        if (i + 1 < COUNT_OF(reads))
            expect_waiting_for(&playback, "MOVE");
        peer_send(playback.bot, SPAN("MOVE {To 2}\r\n"));
    }
    finish(&playback);
}

TEST(clients_get_the_connections_in_turn_and_side_by_side)
{
    import_text("t.db", "0\t1\tS\tONE\n0\t2\tS\tTWO\n1\t1\tC\tINIT\n2\t1\tS\tMORE\n");
    struct process replay = START_GBTAPE("replay", "t.db", "--listen", "0", "--speed", "max");
    const uint16_t port = process_await_port(&replay);
    const int first = peer_connect(port);

    peer_expect(first, SPAN("ONE\r\n"));
    ck_assert_str_eq(peer_read_all(peer_connect(port)).data, "TWO\r\n");
    peer_expect(peer_connect(port), SPAN("ONE\r\n"));
    peer_send(first, SPAN("INIT\r\n"));
    ck_assert_str_eq(peer_read_all(first).data, "MORE\r\n");
    expect_status(process_stop(&replay, SIGINT), 0);
}

TEST(replies_carry_the_live_ids_and_none_is_invented)
{
    import_text("t.db",
                "0\t1\tS\tHELLO_BOT\n1\t1\tC\tREADY\n"
                "1\t1\tC\tGETPATH {Id p1} {Location 1,2,3}\n1\t1\tC\tGETPATH {Id p2} {Target X}\n"
                "1\t1\tC\tCHECKREACH {Id r} {Target X}\n1\t1\tC\tTRACE {Id t} {To 0,0,0}\n"
                "1\t1\tC\tFTRACE {Id f} {To 0,0,0}\n"
                "2\t1\tS\tSPTH {MessageId p1}\n2\t1\tS\tEPTH\n2\t1\tS\tSPTH {MessageId p2}\n"
                "2\t1\tS\tEPTH\n2\t1\tS\tRCH {Id r} {Reachable True}\n2\t1\tS\tTRC {Id t}\n"
                "2\t1\tS\tFTR {Id f}\n");
    struct playback playback = SHOW(NULL);

    peer_send(playback.bot,
              SPAN("GETPATH {Id B} {target X}\r\nGETPATH {Location 1.0 2.0 3.0} {Id A}\r\n"
                   "CHECKREACH {Id long-id} {Target X}\r\nTRACE {Id T} {To 9,9,9}\r\n"
                   "FTRACE {Id F} {To -0.0,0,0}\r\nREADY\r\n"));
    ck_assert_str_eq(peer_read_all(playback.bot).data,
                     "HELLO_BOT\r\nSPTH {MessageId A}\r\nEPTH\r\nSPTH {MessageId B}\r\nEPTH\r\n"
                     "RCH {Id long-id} {Reachable True}\r\nTRC {Id t}\r\nFTR {Id F}\r\n");
    const char *const log = finish(&playback).err;
    assert_contains(log, "TRACE {Id T} {To 9,9,9}");
    ck_assert_uint_eq(count_occurrences(log, "has no answer"), 1);
}

TEST(a_reply_that_is_split_between_reads_gets_its_id_too)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.server, pair.bot, SPAN("HELLO_BOT\r\n"));
    pass_through(pair.bot, pair.server, SPAN("TRACE {Id old}\r\nREADY\r\n"));
    pass_through(pair.server, pair.bot, SPAN("UPD\r\nTRC {Id o"));
    pass_through(pair.server, pair.bot, SPAN("ld} {Result False}\r\nTR"));
    rig_stop(&rig, 0);

    struct playback playback = SHOW(NULL);
    peer_send(playback.bot, SPAN("TRACE {Id newer}\r\nTRACE {Id never} {To 1,1,1}\r\nREADY\r\n"));
    ck_assert_str_eq(peer_read_all(playback.bot).data,
                     "HELLO_BOT\r\nUPD\r\nTRC {Id newer} {Result False}\r\nTR");
    finish(&playback);
}

static const char *traffic_with_faults(const char *seed)
{
    return GBTAPE_OK("replay", "t.db", "--split", "--lag", "2s", "--drop", "batch:8",
                     "--fault-seed", seed, "--traffic", "--", TRICKY_BOT);
}

static const char *after_init(const char *traffic)
{
    return strstr(traffic, "INITED");
}

TEST(the_same_fault_seed_gives_the_same_run)
{
    import_story("t.db", 12, NO_EVENTS);
    const char *const traffic = after_init(traffic_with_faults("3"));

    assert_contains(traffic, "END {Time 107.00}");
    assert_lacks(traffic, "END {Time 108.00}");
    ck_assert_str_eq(after_init(traffic_with_faults("3")), traffic);
    ck_assert_str_ne(after_init(traffic_with_faults("4")), traffic);
}

TEST(splitting_changes_the_reads_and_not_the_bytes)
{
    import_text("t.db", "0\t1\tS\tNFO {Level A long enough line to be cut in many places}\n");
    const char *const script = "exec 3<>/dev/tcp/{host}/{port}; "
                               "while piece=$(dd bs=999 count=1 status=none <&3; echo .) && "
                               "[ \"$piece\" != . ]; do printf %s \"${piece%.}|\"; done";
    const char *const pieces = GBTAPE_OK("replay", "t.db", "--split", "--", "bash", "-c", script);
    struct buffer joined = {0};

    ck_assert_uint_gt(count_occurrences(pieces, "|"), 1);
    for (const char *c = pieces; *c != '\0'; c++)
        if (*c != '|')
            buffer_push(&joined, *c);
    ck_assert_str_eq(keep(&joined).data, recorded_bytes("t.db", 1, "server").data);
}

TEST(the_schedule_runs_from_the_start_and_only_a_hold_up_moves_it)
{
    struct pace pace = {.speed = 2, .anchor_tape_us = 1000, .anchor_real_us = 50000};

    ck_assert_int_eq(pace_due_us(&pace, 500), 50000);
    ck_assert_int_eq(pace_due_us(&pace, 7201000), 3650000);
    pace_resume(&pace, 3000, 50900);
    ck_assert_int_eq(pace_due_us(&pace, 3000), 51000);
    pace_resume(&pace, 3000, 90000);
    ck_assert_int_eq(pace_due_us(&pace, 5000), 91000);
    pace_change_speed(&pace, SPEED_MAX, 5000, 95000);
    ck_assert_int_eq(pace_due_us(&pace, 9000000), 95000);
}

/* By the option's old name, which scripts may still use. */
TEST(awaiting_commands_holds_a_silent_bot_s_next_batch_but_not_that_of_one_which_chooses_otherwise)
{
    import_text("t.db",
                "0\t1\tS\tINITED\n1\t1\tC\tMOVE\n2\t1\tS\tBEG {Time 1}\n3\t1\tC\tMOVE\n"
                "4\t1\tS\tUPD\n5\t1\tS\tBEG {Time 2}\n6\t1\tC\tMOVE\n7\t1\tS\tBEG {Time 3}\n");
    struct playback playback = SHOW("--lockstep");

    peer_expect(playback.bot, SPAN("INITED\r\nBEG {Time 1}\r\nUPD\r\n"));
    expect_waiting_for(&playback, "MOVE");
    peer_send(playback.bot, SPAN("JUMP\r\n"));
    peer_expect(playback.bot, SPAN("BEG {Time 2}\r\n"));
    expect_waiting_for(&playback, "MOVE");
    peer_send(playback.bot, SPAN("MOVE\r\n"));
    peer_expect(playback.bot, SPAN("BEG {Time 3}\r\n"));
    finish(&playback);
}

TEST(a_drop_is_told_with_how_the_bot_took_it)
{
    import_story("t.db", 5, NO_EVENTS);
    assert_contains(GBTAPE("replay", "t.db", "--from", "2", "--drop", "3.1", "--", TRICKY_BOT).err,
                    "dropped at game time 103.00; the bot then ended with exit status 1");
    assert_contains(GBTAPE("replay", "t.db", "--drop", "99", "--", TRICKY_BOT).err,
                    "before the moment of --drop");
}
