/* The recorder must be invisible to both sides. */
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "lib/net/socket.h"
#include "tests/support/rig.h"

static void assert_ending(int connection, const char *ended_by, const char *ending)
{
    const struct connection row = recorded_connection("t.db", connection);

    ck_assert_str_eq(row.ended_by, ended_by);
    ck_assert_str_eq(row.ending, ending);
}

TEST(any_bytes_pass_and_are_recorded)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);
    struct buffer odd = {0};

    buffer_append(&odd, random_bytes(1, 100000));
    buffer_append(&odd, SPAN("lone\rCR\r\n\n\0"));
    memset(buffer_reserve(&odd, 3000000), 'x', 3000000);
    odd.size += 3000000;
    buffer_append(&odd, SPAN("\r\nno line end"));
    const struct span bytes = keep(&odd);
    pass_through(pair.server, pair.bot, bytes);
    pass_through(pair.bot, pair.server, bytes);
    rig_stop(&rig, 0);
    const struct span server = recorded_bytes("t.db", 1, "server");
    const struct span client = recorded_bytes("t.db", 1, "client");
    assert_same_bytes(server, bytes);
    assert_same_bytes(client, bytes);
    assert_ending(1, "gbtape", "stopped");
}

TEST(a_short_recording_is_as_small_as_its_imported_copy)
{
    struct rig rig = rig_start();
    struct stat live;
    struct stat imported;

    const struct pair pair = rig_connect(&rig);
    pass_through(pair.server, pair.bot, SPAN("HELLO_BOT\r\n"));
    rig_stop(&rig, 0);
    GBTAPE_OK("import", "copy.db", "t.db");
    GBTAPE_OK("verify", "t.db");
    ck_assert(stat("t.db", &live) == 0 && stat("copy.db", &imported) == 0);
    ck_assert_int_le(live.st_size, imported.st_size);
}

TEST(the_row_tells_who_played_where)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);
    const struct address bot = socket_local_address(pair.bot);

    pass_through(pair.server, pair.bot, SPAN("HELLO_BOT\r\nNFO {Level DM-Deck}\r\n"));
    pass_through(pair.bot, pair.server, SPAN("CONF {Name Early}\r\nINIT {Name Hunter}\r\n"));
    pass_through(pair.server, pair.bot, SPAN("CONFCH {Name Hunter [ITEM]}\r\n"));
    rig_stop(&rig, 0);
    const struct connection row = recorded_connection("t.db", 1);
    ck_assert_str_eq(row.kind, "bot");
    ck_assert_str_eq(row.bot_name, "Hunter");
    ck_assert_str_eq(row.map, "DM-Deck");
    ck_assert_str_eq(row.client_address, format("127.0.0.1:%u", address_port(&bot)));
    ck_assert_str_eq(row.listen_address, format("127.0.0.1:%u", rig.port));
    ck_assert_int_eq(row.lines, 5);
}

TEST_EACH(a_half_close_leaves_the_other_direction_open, by_bot, 2)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);
    const int closer = by_bot ? pair.bot : pair.server;
    const int other = by_bot ? pair.server : pair.bot;

    peer_send(closer, SPAN("last"));
    shutdown(closer, SHUT_WR);
    ck_assert_str_eq(peer_read_all(other).data, "last");
    peer_send(other, SPAN("reply"));
    close(other);
    ck_assert_str_eq(peer_read_all(closer).data, "reply");
    rig_stop(&rig, 0);
    assert_ending(1, by_bot ? "client" : "server", "close");
}

TEST_EACH(a_reset_arrives_as_a_reset_after_the_last_words, by_bot, 2)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);
    const int other = by_bot ? pair.server : pair.bot;

    pass_through(pair.server, pair.bot, SPAN("hello"));
    peer_send(by_bot ? pair.bot : pair.server, SPAN("last"));
    socket_reset(by_bot ? pair.bot : pair.server);
    peer_expect(other, SPAN("last"));
    peer_expect_reset(other);
    rig_stop(&rig, 0);
    assert_ending(1, by_bot ? "client" : "server", "reset");
}

TEST(a_bot_that_talks_on_after_the_server_has_closed_still_gets_everything)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);
    const struct span bytes = random_bytes(2, 30000);

    peer_send(pair.server, bytes);
    close(pair.server);
    await_recorded("t.db", 1, bytes.size);
    peer_send(pair.bot, SPAN("MOVE\r\n"));
    process_await_err(&rig.capture, "closed by the server");
    peer_expect(pair.bot, bytes);
    rig_stop(&rig, 0);
}

TEST(a_server_that_is_down_resets_the_bot_and_is_reached_once_it_is_back)
{
    struct rig rig = rig_start();
    const struct address server = socket_local_address(rig.listener);
    const struct endpoint same = {LOOPBACK_HOST, address_port(&server)};
    struct address bound;
    struct error error;

    close(rig.listener);
    peer_expect_reset(peer_connect(rig.port));
    assert_contains(process_await_err(&rig.capture, "cannot reach the server"), "refused");
    rig.listener = socket_listen(&same, &bound, &error);
    const int bot = peer_connect(rig.port);
    peer_await_input(rig.listener);
    pass_through(peer_accept(rig.listener), bot, SPAN("HELLO_BOT\r\n"));
    rig_stop(&rig, 0);
    assert_ending(1, "server", "refused");
}

TEST(what_a_bot_says_before_a_slow_server_answers_is_kept_for_it)
{
    struct rig rig = rig_start();
    const struct address server = socket_local_address(rig.listener);

    /* With its backlog full, the server ignores the recorder's first attempt. */
    ck_assert_int_eq(listen(rig.listener, 0), 0);
    peer_connect(address_port(&server));
    const int bot = peer_connect(rig.port);
    peer_send(bot, SPAN("READY\r\n"));
    shutdown(bot, SHUT_WR);
    process_await_err(&rig.capture, "connection 1:");
    peer_accept(rig.listener);
    ck_assert_str_eq(peer_read_all(peer_accept(rig.listener)).data, "READY\r\n");
    rig_stop(&rig, 0);
}

TEST(a_bot_that_does_not_read_holds_up_only_itself)
{
    struct rig rig = rig_start();
    const struct pair slow = rig_connect(&rig);
    const struct pair quick = rig_connect(&rig);
    const struct span flood = random_bytes(3, 24000000);

    send_in_background(slow.server, flood);
    await_recorded("t.db", 1, 100000);
    pass_through(quick.server, quick.bot, SPAN("BEG\r\n"));
    pass_through(slow.bot, slow.server, SPAN("MOVE\r\n"));
    ck_assert_int_lt(recorded_connection("t.db", 1).bytes, (int64_t)flood.size);
    peer_expect(slow.bot, flood);
    rig_stop(&rig, 0);
    const struct span recorded = recorded_bytes("t.db", 1, "server");
    assert_same_bytes(recorded, flood);
}

TEST(a_command_is_acknowledged_at_once_so_that_nagle_holds_nothing_back)
{
    struct rig rig = rig_start();
    const struct pair pair = rig_connect(&rig);

    setsockopt(pair.bot, IPPROTO_TCP, TCP_NODELAY, &(int){0}, sizeof(int));
    for (int round = 0; round < 100; round++) {
        pass_through(pair.server, pair.bot, SPAN("END\r\n"));
        pass_through(pair.bot, pair.server, SPAN("MOVE\r\n"));
    }
    /* Another connection's round trip shows that the relay is done with that read. */
    const struct pair other = rig_connect(&rig);
    pass_through(other.server, other.bot, SPAN("x"));
    ck_assert_uint_eq(socket_unacknowledged(pair.bot), 0);
    rig_stop(&rig, 0);
}

static bool has_ipv6(void)
{
    struct address bound;
    struct error error;

    return socket_listen(&(struct endpoint){"::1", 0}, &bound, &error) >= 0;
}

TEST(routes_take_host_names_and_ipv6)
{
    if (!has_ipv6())
        test_skip("this machine has no IPv6 loopback");
    uint16_t ports[2];
    const int listeners[] = {peer_listen(&ports[0]), peer_listen_on("::1", &ports[1])};
    struct process capture = START_GBTAPE("capture", "t.db", "--server", "localhost", "--route",
                                          format("[::1]:0=%u", ports[0]), "--route",
                                          format("localhost:0=[::1]:%u", ports[1]));

    for (size_t i = 0; i < 2; i++) {
        const int bot = peer_connect_to(i == 0 ? "::1" : "127.0.0.1", process_await_port(&capture));

        pass_through(peer_accept(listeners[i]), bot, SPAN("HELLO_BOT\r\n"));
    }
    expect_status(process_stop(&capture, SIGTERM), 0);
    assert_contains(recorded_connection("t.db", 2).server_address, "[::1]:");
}

TEST_EACH(passwords_are_relayed_and_masked_unless_kept, is_kept, 2)
{
    struct rig rig =
        rig_start_with(WORDS(NULL), WORDS("t.db", is_kept ? "--keep-passwords" : NULL));
    const struct pair pair = rig_connect(&rig);

    pass_through(pair.bot, pair.server, SPAN("passw"));
    pass_through(pair.bot, pair.server, SPAN("ord {Password se"));
    pass_through(pair.bot, pair.server, SPAN("same}\r\nSETPASS {Password new}\r\n"));
    rig_stop(&rig, 0);
    ck_assert_str_eq(recorded_bytes("t.db", 1, "client").data,
                     is_kept ? "password {Password sesame}\r\nSETPASS {Password new}\r\n"
                             : "password {Password ******}\r\nSETPASS {Password ***}\r\n");
}

TEST(bare_line_feeds_get_one_warning_and_a_split_crlf_gets_none)
{
    struct rig rig = rig_start();
    const struct pair good = rig_connect(&rig);
    const struct pair bad = rig_connect(&rig);

    pass_through(good.bot, good.server, SPAN("READY\r"));
    pass_through(good.bot, good.server, SPAN("\n"));
    pass_through(bad.bot, bad.server, SPAN("READY\n"));
    pass_through(bad.bot, bad.server, SPAN("INIT\n"));
    const char *const log = rig_stop(&rig, 0).err;
    ck_assert_uint_eq(count_occurrences(log, "bare LF"), 1);
    assert_contains(log, "connection 2 ends its commands with a bare LF");
}
