#include "tests/import/packets.h"

#include "lib/util/clock.h"

enum { TCP_SIZE = 24, PADDING_SIZE = 3 };

/* Files may be of either byte order, so these have the network's throughout. */
static void put(struct buffer *out, size_t size, uint64_t value)
{
    while (size-- > 0)
        buffer_push(out, (char)(size < 8 ? value >> (8 * size) : 0));
}

static void put_file_header(struct packets *packets)
{
    struct buffer *const file = &packets->file;

    if (!packets->is_pcapng) {
        put(file, 8, 0xa1b2c3d400020004);
        put(file, 12, 65535);
        put(file, 4, packets->link_type);
        return;
    }
    put(file, 8, 0x0a0d0d0a0000001c); /* the section */
    put(file, 8, 0x1a2b3c4d00010000);
    put(file, 8, UINT64_MAX);
    put(file, 4, 0x1c);
    for (int others = packets->has_other_interface; others >= 0; others--) {
        put(file, 8, 0x0000000100000014); /* an interface */
        put(file, 2, others > 0 ? 105 : packets->link_type);
        put(file, 6, packets->snap_length);
        put(file, 4, 0x14);
    }
}

static void put_packet(struct packets *packets, struct span packet)
{
    struct buffer *const file = &packets->file;
    const struct span kept =
        packets->snap_length ? span_head(packet, packets->snap_length) : packet;
    const uint64_t seconds = PACKETS_START_SECONDS + packets->count++;
    const size_t padding = -kept.size % 4;
    const size_t block_size = 32 + kept.size + padding;

    if (file->size == 0)
        put_file_header(packets);
    if (packets->is_simple) {
        put(file, 4, 3);
        put(file, 4, block_size - 16);
        put(file, 4, packet.size);
        buffer_append(file, kept);
        put(file, padding + 4, block_size - 16);
        return;
    }
    if (packets->is_pcapng) {
        put(file, 4, 6);
        put(file, 4, block_size);
        put(file, 4, packets->has_other_interface);
        put(file, 8, seconds * SECOND);
    } else {
        put(file, 8, seconds << 32);
    }
    put(file, 4, kept.size);
    put(file, 4, packet.size);
    buffer_append(file, kept);
    if (packets->is_pcapng)
        put(file, padding + 4, block_size);
}

/* The server is host 1 and the client host 2. */
static void put_ipv4(struct buffer *out, enum side side, size_t payload_size)
{
    put(out, 4, 0x45000000 + 20 + payload_size);
    put(out, 8, 0x0000400040060000);
    put(out, 4, 0x0a000001 + side);
    put(out, 4, 0x0a000001 + side_opposite(side));
}

static void put_ipv6(struct buffer *out, enum side side, size_t payload_size)
{
    put(out, 4, 0x60000000);
    put(out, 2, 8 + payload_size);
    put(out, 2, IPPROTO_DSTOPTS << 8 | 64);
    put(out, 2, 0xfd00);
    put(out, 14, 1 + side);
    put(out, 2, 0xfd00);
    put(out, 14, 1 + side_opposite(side));
    put(out, 1, IPPROTO_TCP);
    put(out, 7, 0);
}

static void put_fragments(struct packets *packets, struct span packet, size_t ip_start)
{
    const struct span payload = span_skip(packet, ip_start + 20);
    const size_t size = packets->fragment_size;
    struct buffer out = {0};

    for (size_t i = (payload.size - 1) / size + 1; i-- > 0;) {
        const struct span part = span_head(span_skip(payload, i * size), size);
        const bool is_last = (i + 1) * size >= payload.size;

        out.size = 0;
        buffer_append(&out, span_head(packet, ip_start));
        put(&out, 4, 0x45000000 + 20 + part.size);
        put(&out, 4, (is_last ? 0 : 0x2000) + i * size / 8);
        buffer_append(&out, span_head(span_skip(packet, ip_start + 8), 12));
        buffer_append(&out, part);
        if (!is_last || i == 0 || !packets->loses_last_fragment)
            put_packet(packets, buffer_span(&out));
    }
    buffer_free(&out);
}

void tcp_send(struct tcp_connection *tcp, enum side side, uint8_t flags, struct span payload)
{
    struct packets *const packets = tcp->packets;
    struct buffer packet = {0};

    buffer_append(&packet, packets->link_type == 0 ? SPAN("\0\0\0\2") : packets->link_header);
    const size_t ip_start = packet.size;
    (packets->is_ipv6 ? put_ipv6 : put_ipv4)(&packet, side, TCP_SIZE + payload.size);
    put(&packet, 2, tcp->ports[side]);
    put(&packet, 2, tcp->ports[side_opposite(side)]);
    put(&packet, 4, tcp->next[side]);
    put(&packet, 4, flags & SEGMENT_ACK ? tcp->next[side_opposite(side)] : 0);
    put(&packet, 2, TCP_SIZE / 4 << 12 | flags);
    put(&packet, TCP_SIZE - 14, 0);
    buffer_append(&packet, payload);
    if (packets->fragment_size > 0) {
        put_fragments(packets, buffer_span(&packet), ip_start);
    } else {
        put(&packet, PADDING_SIZE, 0);
        put_packet(packets, buffer_span(&packet));
    }
    buffer_free(&packet);
    tcp->next[side] += (uint32_t)payload.size + (flags & (SEGMENT_SYN | SEGMENT_FIN) ? 1 : 0);
}

void tcp_send_text(struct tcp_connection *tcp, enum side side, const char *text)
{
    tcp_send(tcp, side, SEGMENT_ACK, span_of(text));
}

struct tcp_connection tcp_new(struct packets *packets, uint16_t server_port, uint16_t client_port)
{
    /* Both sides' numbers wrap within their first few bytes. */
    return (struct tcp_connection){
        packets, {server_port, client_port}, {UINT32_MAX - 14, UINT32_MAX - 3}};
}

void tcp_handshake(struct tcp_connection *tcp)
{
    tcp_send(tcp, SIDE_CLIENT, SEGMENT_SYN, SPAN(""));
    tcp_send(tcp, SIDE_SERVER, SEGMENT_SYN | SEGMENT_ACK, SPAN(""));
    tcp_send_text(tcp, SIDE_CLIENT, "");
}

void packets_save(struct packets *packets, const char *path)
{
    write_file(path, keep(&packets->file));
}
