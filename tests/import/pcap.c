#include "lib/util/clock.h"
#include "lib/util/rng.h"
#include "tests/import/inspect.h"
#include "tests/import/packets.h"

#define MACS "abcdefABCDEF"

/* Four packets. */
static struct tcp_connection greet(struct packets *packets)
{
    struct tcp_connection tcp = tcp_new(packets, 3000, 50000);

    tcp_handshake(&tcp);
    tcp_send_text(&tcp, SIDE_SERVER, "HELLO_BOT\r\n");
    return tcp;
}

static void hang_up(struct tcp_connection *tcp, enum side side)
{
    tcp_send(tcp, side, SEGMENT_FIN | SEGMENT_ACK, SPAN(""));
}

/* Returns what it printed. */
static const char *import_packets(struct packets *packets, int status)
{
    packets_save(packets, "a.pcap");
    return expect_status(GBTAPE("import", "t.db", "a.pcap"), status).err;
}

static const char *ending_of(int64_t id)
{
    const struct connection connection = inspect_connection("t.db", id);

    return format("%s %s", connection.ended_by, connection.ending);
}

#define LINK(type, header) .link_type = (type), .link_header = {header, sizeof(header) - 1}

#define OUTER_IP_AND_VXLAN                                                                         \
    "\x45\0\0\0\0\0\0\0\x40\x11\0\0abcdABCD"                                                       \
    "\0\1\x12\xb5\0\0\0\0"                                                                         \
    "\x08\0\0\0\0\0\1\0"

static const struct packets LINKS[] = {
    {LINK(0, "")},
    {LINK(108, "\0\0\0\x18"), .is_ipv6 = true},
    {LINK(101, "")},
    {LINK(1, MACS "\x08\0")},
    {LINK(1, MACS "\x86\xdd"), .is_ipv6 = true, .is_pcapng = true},
    {LINK(1, MACS "\x88\xa8\0\1\x81\0\0\2\x08\0")},
    {LINK(113, "\0\0\0\1\0\6abcdef\0\0\x08\0"), .is_pcapng = true},
    {LINK(276, "\x86\xdd\0\0\0\0\0\1\0\1\0\6abcdef\0\0"), .is_ipv6 = true},
    {LINK(101, ""), .is_pcapng = true, .has_other_interface = true},
    {LINK(239, "\2\0\0\0"
               "\6\0\1\0ab\0\0"
               "\4\0\x09\0"),
     .is_pcapng = true},
    {LINK(1, MACS "\x88\x64"
                  "\x11\0\0\1\0\0"
                  "\0\x21")},
    {LINK(1, MACS "\x08\0" OUTER_IP_AND_VXLAN MACS "\x86\xdd"), .is_ipv6 = true},
};

TEST_EACH(every_link_and_file_type_gives_the_same_connection, i, COUNT_OF(LINKS))
{
    struct packets packets = LINKS[i];
    struct tcp_connection tcp = greet(&packets);

    tcp_send_text(&tcp, SIDE_CLIENT, "READY\r\n");
    hang_up(&tcp, SIDE_CLIENT);
    tcp_send(&tcp, SIDE_SERVER, SEGMENT_FIN | SEGMENT_ACK, SPAN("FIN\r\n"));
    tcp_send_text(&tcp, SIDE_CLIENT, "");
    import_packets(&packets, 0);

    ck_assert_str_eq(inspect_records("t.db"), "3 1 S HELLO_BOT|\n4 1 C READY|\n5 1 C <close>\n"
                                              "6 1 S FIN|\n6 1 S <close>\n");
    ck_assert_str_eq(ending_of(1), "client close");
    const struct connection connection = inspect_connection("t.db", 1);
    ck_assert_str_eq(connection.server_address,
                     packets.is_ipv6 ? "[fd00::1]:3000" : "10.0.0.1:3000");
    ck_assert_int_eq(connection.start_unix_us, PACKETS_START_SECONDS * SECOND);
}

TEST(bytes_that_came_early_count_from_when_the_bot_could_read_them)
{
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);

    tcp.next[SIDE_SERVER] += 5;
    tcp_send(&tcp, SIDE_SERVER, SEGMENT_FIN | SEGMENT_ACK, SPAN("EHS\r\n"));
    tcp.next[SIDE_SERVER] -= 13;
    tcp_send_text(&tcp, SIDE_SERVER, "\r\nSHS\r\nEH");
    import_packets(&packets, 0);
    ck_assert_str_eq(inspect_records("t.db"),
                     "3 1 S HELLO_BOT|\n5 1 S SHS|EH\n5 1 S S|\n5 1 S <close>\n");
}

TEST(what_follows_a_hole_keeps_its_time_and_place)
{
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);

    tcp.next[SIDE_SERVER] += 5;
    tcp_send_text(&tcp, SIDE_SERVER, "EHS\r\n");
    tcp_send_text(&tcp, SIDE_CLIENT, "INIT\r\n");
    const char *const messages = import_packets(&packets, 1);
    assert_contains(messages, "5 bytes of connection 1");
    ck_assert_str_eq(inspect_records("t.db"),
                     "3 1 S HELLO_BOT|\n4 1 S <gap 5>\n4 1 S EHS|\n5 1 C INIT|\n");
}

TEST(an_acknowledgement_shows_a_hole_at_the_end_but_a_missed_fin_is_none)
{
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);

    tcp.next[SIDE_SERVER] += 9;
    tcp.next[SIDE_CLIENT] += 1;
    tcp_send_text(&tcp, SIDE_CLIENT, "");
    import_packets(&packets, 1);
    ck_assert_str_eq(inspect_records("t.db"), "3 1 S HELLO_BOT|\n4 1 S <gap 9>\n");
    ck_assert_str_eq(ending_of(1), " unknown");
}

TEST(ip_fragments_are_put_together_and_a_lost_one_is_a_gap)
{
    struct packets packets = {.fragment_size = 32};
    struct tcp_connection tcp = greet(&packets);

    tcp_send_text(&tcp, SIDE_SERVER,
                  "MSG {Text in three fragments, of which the first is last}\r\n");
    packets.loses_last_fragment = true;
    tcp_send_text(&tcp, SIDE_SERVER, "BEG {Time 1}\r\n");
    assert_contains(import_packets(&packets, 1), "did not get into the capture");
    ck_assert_str_eq(GBTAPE("cat", "t.db", "--raw", "server").out,
                     "HELLO_BOT\r\nMSG {Text in three fragments, of which the first is last}\r\n"
                     "BEG {Tim");
}

TEST(the_filler_of_a_keep_alive_is_never_data)
{
    struct packets packets = {0};
    struct tcp_connection tcp = tcp_new(&packets, 3000, 50000);

    tcp_send_text(&tcp, SIDE_SERVER, "x");
    tcp_send_text(&tcp, SIDE_SERVER, "HELLO_BOT\r\n");
    tcp.next[SIDE_SERVER] += 5;
    tcp_send_text(&tcp, SIDE_CLIENT, "READY\r\n");
    tcp.next[SIDE_SERVER]--;
    tcp_send_text(&tcp, SIDE_SERVER, "y");
    tcp_send_text(&tcp, SIDE_SERVER, "FIN\r\n");
    assert_contains(import_packets(&packets, 1), "5 bytes of connection 1");
    ck_assert_str_eq(GBTAPE("cat", "t.db", "--raw", "server").out, "HELLO_BOT\r\nFIN\r\n");
}

TEST(what_the_snap_length_cut_off_is_a_gap)
{
    struct packets packets = {.snap_length = 4 + 20 + 24 + 11};
    struct tcp_connection tcp = greet(&packets);

    tcp_send_text(&tcp, SIDE_SERVER, "NFO {Level DM-A}\r\n");
    hang_up(&tcp, SIDE_SERVER);
    const char *const messages = import_packets(&packets, 1);
    assert_contains(messages, "snap length cut 1 packet short");
    ck_assert_str_eq(inspect_records("t.db"),
                     "3 1 S HELLO_BOT|\n4 1 S NFO {Level \n5 1 S <gap 7>\n5 1 S <close>\n");
}

TEST(a_block_without_a_time_takes_its_neighbours_and_its_padding_is_no_data)
{
    struct packets packets = {
        .is_pcapng = true, .is_simple = true, .snap_length = 4 + 20 + 24 + 11};
    struct tcp_connection tcp = greet(&packets);

    packets.is_simple = false;
    tcp_send_text(&tcp, SIDE_CLIENT, "READY\r\n");
    tcp_send_text(&tcp, SIDE_SERVER, "SHS\r\n");
    packets.is_simple = true;
    tcp_send_text(&tcp, SIDE_SERVER, "NFO {Level DM-A}\r\n");
    hang_up(&tcp, SIDE_SERVER);
    import_packets(&packets, 1);
    ck_assert_str_eq(inspect_records("t.db"), "0 1 S HELLO_BOT|\n0 1 C READY|\n1 1 S SHS|\n"
                                              "1 1 S NFO {Level \n1 1 S <gap 7>\n1 1 S <close>\n");
    ck_assert_int_eq(inspect_connection("t.db", 1).start_unix_us,
                     (PACKETS_START_SECONDS + 4) * SECOND);
}

TEST(a_password_is_masked_after_a_gap_that_took_the_end_of_the_line_before)
{
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);

    tcp_send_text(&tcp, SIDE_CLIENT, "CONF {Na");
    tcp.next[SIDE_CLIENT] += 7;
    tcp_send_text(&tcp, SIDE_CLIENT, "PASSWORD {Password a");
    tcp.next[SIDE_CLIENT] += 1;
    tcp_send_text(&tcp, SIDE_CLIENT, "c}\r\n");
    import_packets(&packets, 1);
    ck_assert_str_eq(inspect_stream("t.db", 1, SIDE_CLIENT).data,
                     "CONF {Na???????PASSWORD {Password *?*}\r\n");
}

TEST(a_capture_that_starts_mid_connection_finds_the_server_and_marks_the_start)
{
    struct packets packets = {0};
    struct tcp_connection tcp = tcp_new(&packets, 60000, 1025);

    tcp_send_text(&tcp, SIDE_CLIENT, "MOVE {FirstLocation 1,2,3}\r\n");
    tcp_send_text(&tcp, SIDE_SERVER, "am 1}\r\nEND {Time 3}\r\n");
    const char *const messages = import_packets(&packets, 1);
    assert_contains(messages, "began after connection 1 did");
    ck_assert_str_eq(inspect_records("t.db"),
                     "0 1 S <gap 0>\n0 1 C <gap 0>\n0 1 C MOVE {FirstLocation 1,2,3}|\n"
                     "1 1 S am 1}|END {Time 3}|\n");
}

TEST(a_capture_that_misses_only_the_tcp_handshake_is_whole)
{
    struct packets packets = {0};
    struct tcp_connection tcp = tcp_new(&packets, 3000, 50000);

    tcp_send_text(&tcp, SIDE_SERVER, "HELLO_BOT\r\n");
    import_packets(&packets, 0);
    ck_assert_str_eq(inspect_records("t.db"), "0 1 S HELLO_BOT|\n");
}

TEST(a_reset_comes_once_and_after_the_data_that_was_under_way)
{
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);

    tcp_send(&tcp, SIDE_CLIENT, SEGMENT_RST, SPAN("diagnostic"));
    tcp.next[SIDE_CLIENT] -= 10;
    tcp_send_text(&tcp, SIDE_SERVER, "SHS\r\n");
    tcp_send(&tcp, SIDE_CLIENT, SEGMENT_RST, SPAN(""));
    import_packets(&packets, 0);
    ck_assert_str_eq(inspect_records("t.db"), "3 1 S HELLO_BOT|\n5 1 S SHS|\n5 1 C <reset>\n");
    ck_assert_str_eq(ending_of(1), "client reset");
}

TEST(reused_ports_make_new_connections_but_a_repeated_syn_does_not)
{
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);

    hang_up(&tcp, SIDE_SERVER);
    tcp = greet(&packets);                              /* after a close, with the same numbers */
    tcp_send(&tcp, SIDE_CLIENT, SEGMENT_SYN, SPAN("")); /* with no close, and other numbers */
    tcp.next[SIDE_CLIENT]--;
    tcp_handshake(&tcp);
    tcp_send_text(&tcp, SIDE_SERVER, "HELLO_OBSERVER\r\n");
    import_packets(&packets, 0);
    ck_assert_str_eq(inspect_records("t.db"), "3 1 S HELLO_BOT|\n4 1 S <close>\n"
                                              "8 2 S HELLO_BOT|\n13 3 S HELLO_OBSERVER|\n");
}

static void add_other_traffic(struct packets *packets)
{
    struct tcp_connection web = tcp_new(packets, 80, 50001);
    struct tcp_connection cache = tcp_new(packets, 11211, 50002);

    tcp_handshake(&web);
    tcp_send_text(&web, SIDE_CLIENT, "GET /nc.log HTTP/1.0\r\n\r\n");
    tcp_send_text(&web, SIDE_SERVER, "HTTP/1.0 200 OK\r\n\r\nBEG {Time 1}\r\nEND {Time 1}\r\n");
    tcp_send_text(&cache, SIDE_SERVER, "END\r\n");
    packets->link_header = SPAN(MACS "\x08\x06");
    tcp_send_text(&cache, SIDE_SERVER, "END {Time 1}\r\n");
    packets->link_header = SPAN(MACS "\x08\0");
}

TEST(other_traffic_is_skipped_and_named_unless_its_port_is_asked_for)
{
    struct packets packets = {LINK(1, MACS "\x08\0")};

    add_other_traffic(&packets);
    greet(&packets);
    const char *const messages = import_packets(&packets, 0);
    assert_contains(
        messages, "skipped 2 other TCP connections (ports 80, 11211) and 1 packet other than TCP");
    ck_assert_str_eq(inspect_records("t.db"), "10 1 S HELLO_BOT|\n");

    GBTAPE_OK("import", "web.db", "a.pcap", "--port", "80");
    assert_contains(inspect_records("web.db"), "3 1 C GET /nc.log");
    assert_lacks(inspect_records("web.db"), "HELLO_BOT");
}

TEST(a_capture_with_no_gamebots_or_of_an_unknown_link_is_refused)
{
    struct packets other = {LINK(1, MACS "\x08\0")};
    struct packets wireless = {LINK(105, "")};

    add_other_traffic(&other);
    const char *messages = import_packets(&other, 2);
    assert_contains(messages, "no connection in it looks like GameBots");
    greet(&wireless);
    messages = import_packets(&wireless, 2);
    assert_contains(messages, "its link type is 802.11");
}

TEST(a_cut_off_file_gives_what_it_has)
{
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);

    tcp_send_text(&tcp, SIDE_CLIENT, "READY\r\n");
    packets.file.size -= 9;
    const char *const messages = import_packets(&packets, 1);
    assert_contains(messages, "cannot be read beyond packet 4");
    ck_assert_str_eq(inspect_records("t.db"), "3 1 S HELLO_BOT|\n");
}

TEST(two_captures_line_up_by_the_wall_clock)
{
    struct packets early = {0};
    struct packets late = {.count = 20};

    greet(&early);
    greet(&late);
    packets_save(&early, "early.pcap");
    packets_save(&late, "late.pcap");
    GBTAPE_OK("import", "t.db", "late.pcap", "early.pcap");
    ck_assert_str_eq(inspect_records("t.db"), "3 2 S HELLO_BOT|\n23 1 S HELLO_BOT|\n");
}

TEST_EACH(overlapping_segments_in_any_order_give_each_byte_or_its_gap, seed, 10)
{
    struct rng rng = {(uint64_t)seed};
    struct packets packets = {0};
    struct tcp_connection tcp = greet(&packets);
    const uint32_t start = tcp.next[SIDE_SERVER];
    char sent[1000];
    char expected[sizeof sent];

    for (size_t i = 0; i < sizeof sent; i++)
        sent[i] = (char)('a' + rng_below(&rng, 26));
    memset(expected, '?', sizeof expected);
    for (int i = 0; i < 60 * (seed + 1); i++) {
        const size_t at = rng_below(&rng, sizeof sent);
        const struct span piece =
            span_head((struct span){sent + at, sizeof sent - at}, 1 + rng_below(&rng, 30));

        tcp.next[SIDE_SERVER] = start + (uint32_t)at;
        tcp_send(&tcp, SIDE_SERVER, SEGMENT_ACK, piece);
        memcpy(expected + at, piece.data, piece.size);
    }
    tcp.next[SIDE_SERVER] = start + sizeof sent;
    hang_up(&tcp, SIDE_SERVER);
    import_packets(&packets, memchr(expected, '?', sizeof expected) != NULL);
    ck_assert_str_eq(inspect_stream("t.db", 1, SIDE_SERVER).data,
                     format("HELLO_BOT\r\n%.*s", (int)sizeof expected, expected));
}
