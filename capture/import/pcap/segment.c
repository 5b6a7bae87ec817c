#include "capture/import/pcap/segment.h"

#include <net/ethernet.h>
#include <pcap/dlt.h>

#include "lib/util/alloc.h"

enum { IPV4_HEADER_SIZE = 20, IPV6_HEADER_SIZE = 40, TCP_HEADER_SIZE = 20, TCP_FLAGS_AT = 13 };
enum { NO_ETHERTYPE = -1 };
enum { PPPOE_HEADER_SIZE = 6, PPP_IPV4 = 0x21, PPP_IPV6 = 0x57, NFLOG_PAYLOAD = 9 };
enum { VXLAN_PORT = 4789, LINUX_VXLAN_PORT = 8472, UDP_AND_VXLAN_HEADER_SIZE = 16 };

struct link_layout {
    int type;
    int ethertype_at;
    size_t header_size;
};

static const struct link_layout links[] = {
    {DLT_EN10MB, 12, 14},         {DLT_LINUX_SLL, 14, 16},
    {DLT_LINUX_SLL2, 0, 20},      {DLT_NULL, NO_ETHERTYPE, 4},
    {DLT_LOOP, NO_ETHERTYPE, 4},  {DLT_RAW, NO_ETHERTYPE, 0},
    {DLT_IPV4, NO_ETHERTYPE, 0},  {DLT_IPV6, NO_ETHERTYPE, 0},
    {DLT_NFLOG, NO_ETHERTYPE, 4}, {DLT_PPP_ETHER, NO_ETHERTYPE, 8},
};

/* What is left of a packet as its headers are taken off. */
struct layer {
    struct span bytes;
    size_t sent_size; /* never less than bytes.size */
    uint8_t protocol; /* of what the last IP header carries */
    struct fragments *fragments;
};

static uint8_t read_8(const struct layer *layer, size_t at)
{
    return (uint8_t)layer->bytes.data[at];
}

static uint16_t read_16(const struct layer *layer, size_t at)
{
    return (uint16_t)(read_8(layer, at) << 8 | read_8(layer, at + 1));
}

static uint32_t read_32(const struct layer *layer, size_t at)
{
    return (uint32_t)read_16(layer, at) << 16 | read_16(layer, at + 2);
}

static bool take_header(struct layer *layer, size_t size)
{
    if (size > layer->sent_size)
        return false;
    layer->bytes = span_skip(layer->bytes, span_head(layer->bytes, size).size);
    layer->sent_size -= size;
    return true;
}

/* Drops the link's padding. A packet that the network card is yet to divide has a length of 0. */
static void limit_to_ip_length(struct layer *layer, size_t length)
{
    if (length == 0)
        return;
    layer->bytes = span_head(layer->bytes, length);
    layer->sent_size = length;
}

static const struct link_layout *find_link(int type)
{
    for (size_t i = 0; i < COUNT_OF(links); i++)
        if (links[i].type == type)
            return &links[i];
    return NULL;
}

static bool is_vlan_tag(uint16_t ethertype)
{
    return ethertype == ETHERTYPE_VLAN || ethertype == ETH_P_8021AD || ethertype == ETH_P_QINQ1;
}

/* Its attributes are in the byte order of the machine that captured them. */
static bool take_nflog_attributes(struct layer *layer)
{
    for (uint16_t head[2]; layer->bytes.size >= sizeof head;) {
        memcpy(head, layer->bytes.data, sizeof head);
        if (head[1] == NFLOG_PAYLOAD)
            return take_header(layer, sizeof head);
        if (head[0] < sizeof head || !take_header(layer, (head[0] + 3U) & ~3U))
            break;
    }
    return false;
}

static bool take_pppoe(struct layer *layer)
{
    if (layer->bytes.size < PPPOE_HEADER_SIZE + 2)
        return false;
    const uint16_t protocol = read_16(layer, PPPOE_HEADER_SIZE);
    return (protocol == PPP_IPV4 || protocol == PPP_IPV6) &&
           take_header(layer, PPPOE_HEADER_SIZE + 2);
}

static bool take_link(struct layer *layer, const struct link_layout *link)
{
    if (link == NULL || layer->bytes.size < link->header_size)
        return false;
    uint16_t ethertype = link->ethertype_at == NO_ETHERTYPE
                             ? ETHERTYPE_IP
                             : read_16(layer, (size_t)link->ethertype_at);
    take_header(layer, link->header_size);
    while (is_vlan_tag(ethertype) && layer->bytes.size >= 4) {
        ethertype = read_16(layer, 2);
        take_header(layer, 4);
    }
    if (link->type == DLT_NFLOG)
        return take_nflog_attributes(layer);
    if (ethertype == ETH_P_PPP_SES)
        return take_pppoe(layer);
    return ethertype == ETHERTYPE_IP || ethertype == ETHERTYPE_IPV6;
}

/* The first fragment is of use by itself, in case the others never come. */
static bool take_fragment(struct layer *layer, struct segment *segment, struct fragment fragment)
{
    if (fragment.offset == 0 && fragment.is_last)
        return true;
    fragment.from = segment->from;
    fragment.to = segment->to;
    fragment.bytes = layer->bytes;
    if (layer->bytes.size == layer->sent_size &&
        fragments_add(layer->fragments, &fragment, &layer->bytes)) {
        layer->sent_size = layer->bytes.size;
        return true;
    }
    segment->is_fragment = true;
    return fragment.offset == 0;
}

static bool take_ipv4(struct layer *layer, struct segment *segment)
{
    const size_t header_size = (size_t)(read_8(layer, 0) & 0x0f) * 4;
    const struct fragment fragment = {.id = (uint32_t)read_8(layer, 9) << 16 | read_16(layer, 4),
                                      .offset = (size_t)(read_16(layer, 6) & 0x1fff) * 8,
                                      .is_last = !(read_16(layer, 6) & 0x2000)};

    layer->protocol = read_8(layer, 9);
    segment->from.v4.sin_family = segment->to.v4.sin_family = AF_INET;
    memcpy(&segment->from.v4.sin_addr, layer->bytes.data + 12, sizeof(struct in_addr));
    memcpy(&segment->to.v4.sin_addr, layer->bytes.data + 16, sizeof(struct in_addr));
    limit_to_ip_length(layer, read_16(layer, 2));
    return header_size >= IPV4_HEADER_SIZE && take_header(layer, header_size) &&
           take_fragment(layer, segment, fragment);
}

static bool is_ipv6_extension(uint8_t protocol)
{
    return protocol == IPPROTO_HOPOPTS || protocol == IPPROTO_ROUTING ||
           protocol == IPPROTO_DSTOPTS || protocol == IPPROTO_FRAGMENT;
}

static bool take_ipv6_extension(struct layer *layer, struct segment *segment)
{
    const bool is_fragment = layer->protocol == IPPROTO_FRAGMENT;

    if (layer->bytes.size < 8)
        return false;
    layer->protocol = read_8(layer, 0);
    if (!is_fragment)
        return take_header(layer, ((size_t)read_8(layer, 1) + 1) * 8);
    const struct fragment fragment = {.id = read_32(layer, 4),
                                      .offset = read_16(layer, 2) & ~7U,
                                      .is_last = !(read_16(layer, 2) & 1)};
    return take_header(layer, 8) && take_fragment(layer, segment, fragment);
}

static bool take_ipv6(struct layer *layer, struct segment *segment)
{
    if (layer->bytes.size < IPV6_HEADER_SIZE)
        return false;
    const uint16_t length = read_16(layer, 4);

    layer->protocol = read_8(layer, 6);
    segment->from.v6.sin6_family = segment->to.v6.sin6_family = AF_INET6;
    memcpy(&segment->from.v6.sin6_addr, layer->bytes.data + 8, sizeof(struct in6_addr));
    memcpy(&segment->to.v6.sin6_addr, layer->bytes.data + 24, sizeof(struct in6_addr));
    take_header(layer, IPV6_HEADER_SIZE);
    limit_to_ip_length(layer, length);
    while (is_ipv6_extension(layer->protocol))
        if (!take_ipv6_extension(layer, segment))
            return false;
    return true;
}

static bool take_ip(struct layer *layer, struct segment *segment)
{
    if (layer->bytes.size < IPV4_HEADER_SIZE)
        return false;
    const int version = read_8(layer, 0) >> 4;
    memset(&segment->from, 0, sizeof segment->from);
    memset(&segment->to, 0, sizeof segment->to);
    return version == 4 ? take_ipv4(layer, segment) : version == 6 && take_ipv6(layer, segment);
}

/* False if it is no tunnel that carries IP. */
static bool take_tunnel(struct layer *layer)
{
    if (layer->protocol == IPPROTO_IPIP || layer->protocol == IPPROTO_IPV6)
        return true;
    return layer->protocol == IPPROTO_UDP && layer->bytes.size >= UDP_AND_VXLAN_HEADER_SIZE &&
           (read_16(layer, 2) == VXLAN_PORT || read_16(layer, 2) == LINUX_VXLAN_PORT) &&
           take_header(layer, UDP_AND_VXLAN_HEADER_SIZE) && take_link(layer, find_link(DLT_EN10MB));
}

static bool take_tcp(struct layer *layer, struct segment *segment)
{
    if (layer->bytes.size <= TCP_FLAGS_AT)
        return false;
    const size_t header_size = (size_t)(read_8(layer, 12) >> 4) * 4;

    segment->from = address_with_port(segment->from, read_16(layer, 0));
    segment->to = address_with_port(segment->to, read_16(layer, 2));
    segment->flags = read_8(layer, TCP_FLAGS_AT);
    segment->sequence = read_32(layer, 4) + (segment->flags & SEGMENT_SYN ? 1 : 0);
    segment->acknowledged = read_32(layer, 8);
    if (segment->is_fragment) {
        segment->flags &= (uint8_t)~SEGMENT_FIN;
        layer->sent_size++;
    }
    return header_size >= TCP_HEADER_SIZE && take_header(layer, header_size);
}

bool segment_knows_link(int link_type)
{
    return find_link(link_type) != NULL;
}

bool segment_decode(int link_type, struct span packet, size_t sent_size,
                    struct fragments *fragments, struct segment *segment)
{
    struct layer layer = {packet, sent_size > packet.size ? sent_size : packet.size,
                          .fragments = fragments};

    memset(segment, 0, sizeof *segment);
    if (!take_link(&layer, find_link(link_type)) || !take_ip(&layer, segment))
        return false;
    while (layer.protocol != IPPROTO_TCP)
        if (!take_tunnel(&layer) || !take_ip(&layer, segment))
            return false;
    if (!take_tcp(&layer, segment))
        return false;
    /* What a reset carries is a diagnostic, not part of the stream. */
    if (!(segment->flags & SEGMENT_RST)) {
        segment->payload = layer.bytes;
        segment->sent_size = layer.sent_size;
    }
    return true;
}
