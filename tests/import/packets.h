/* Writes packet captures by hand, so that a test can have any packet lost, late or repeated. */
#ifndef GBTAPE_TESTS_IMPORT_PACKETS_H
#define GBTAPE_TESTS_IMPORT_PACKETS_H

#include "capture/import/pcap/segment.h"
#include "lib/protocol/side.h"
#include "tests/support/test.h"

/* Packets come a second apart, from this time on. */
#define PACKETS_START_SECONDS 1767268800

/* Zeroed, it is a pcap file of IPv4 on a BSD loopback link. */
struct packets {
    bool is_pcapng;
    bool is_ipv6;
    bool has_other_interface; /* in pcapng: one of another link type comes first */
    bool is_simple;           /* in pcapng: the next packets go in blocks that have no time */
    bool loses_last_fragment;
    uint16_t link_type; /* as files have it: LINKTYPE_ETHERNET is 1 */
    uint32_t count;
    struct span link_header;
    size_t snap_length;   /* 0 for none */
    size_t fragment_size; /* of IPv4, whose fragments come last first; 0 for none */
    struct buffer file;
};

/* A TCP connection. Sending moves `next` on; a test sets it to send out of order. */
struct tcp_connection {
    struct packets *packets;
    uint16_t ports[SIDE_COUNT];
    uint32_t next[SIDE_COUNT];
};

struct tcp_connection tcp_new(struct packets *packets, uint16_t server_port, uint16_t client_port);

/* Three packets. */
void tcp_handshake(struct tcp_connection *tcp);

void tcp_send(struct tcp_connection *tcp, enum side side, uint8_t flags, struct span payload);
void tcp_send_text(struct tcp_connection *tcp, enum side side, const char *text);

void packets_save(struct packets *packets, const char *path);

#endif
