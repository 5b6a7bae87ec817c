#include "capture/import/pcap/segment.h"

#include <net/ethernet.h>
#include <pcap/dlt.h>

#include "lib/util/alloc.h"

enum { IPV4_HEADER_SIZE = 20, IPV6_HEADER_SIZE = 40, TCP_HEADER_SIZE = 20, TCP_FLAGS_AT = 13 };
enum { NO_ETHERTYPE = -1 };

struct link {
    int type;
    int ethertype_at;
    size_t header_size;
};

static const struct link links[] = {
    {DLT_EN10MB, 12, 14},        {DLT_LINUX_SLL, 14, 16},     {DLT_LINUX_SLL2, 0, 20},
    {DLT_NULL, NO_ETHERTYPE, 4}, {DLT_LOOP, NO_ETHERTYPE, 4}, {DLT_RAW, NO_ETHERTYPE, 0},
    {DLT_IPV4, NO_ETHERTYPE, 0}, {DLT_IPV6, NO_ETHERTYPE, 0},
};

/* What is left of a packet as its headers are taken off. */
struct layer {
    struct span bytes;
    size_t sent_size; /* never less than bytes.size */
    bool is_fragment; /* the first of several */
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

static const struct link *find_link(int type)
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

static bool take_link(struct layer *layer, const struct link *link)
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
    return ethertype == ETHERTYPE_IP || ethertype == ETHERTYPE_IPV6;
}

static bool take_ipv4(struct layer *layer, struct segment *segment)
{
    const size_t header_size = (size_t)(read_8(layer, 0) & 0x0f) * 4;
    const uint16_t fragment = read_16(layer, 6);

    if (header_size < IPV4_HEADER_SIZE || read_8(layer, 9) != IPPROTO_TCP || (fragment & 0x1fff))
        return false;
    layer->is_fragment = fragment & 0x2000;
    segment->from.v4.sin_family = segment->to.v4.sin_family = AF_INET;
    memcpy(&segment->from.v4.sin_addr, layer->bytes.data + 12, sizeof(struct in_addr));
    memcpy(&segment->to.v4.sin_addr, layer->bytes.data + 16, sizeof(struct in_addr));
    limit_to_ip_length(layer, read_16(layer, 2));
    return take_header(layer, header_size);
}

static bool take_ipv6_extension(struct layer *layer, uint8_t *protocol)
{
    const uint8_t extension = *protocol;

    if (layer->bytes.size < 8)
        return false;
    *protocol = read_8(layer, 0);
    switch (extension) {
    case IPPROTO_HOPOPTS:
    case IPPROTO_ROUTING:
    case IPPROTO_DSTOPTS:
        return take_header(layer, ((size_t)read_8(layer, 1) + 1) * 8);
    case IPPROTO_FRAGMENT:
        layer->is_fragment = read_16(layer, 2) & 1;
        return read_16(layer, 2) >> 3 == 0 && take_header(layer, 8);
    default:
        return false;
    }
}

static bool take_ipv6(struct layer *layer, struct segment *segment)
{
    if (layer->bytes.size < IPV6_HEADER_SIZE)
        return false;
    const uint16_t length = read_16(layer, 4);
    uint8_t protocol = read_8(layer, 6);

    segment->from.v6.sin6_family = segment->to.v6.sin6_family = AF_INET6;
    memcpy(&segment->from.v6.sin6_addr, layer->bytes.data + 8, sizeof(struct in6_addr));
    memcpy(&segment->to.v6.sin6_addr, layer->bytes.data + 24, sizeof(struct in6_addr));
    take_header(layer, IPV6_HEADER_SIZE);
    limit_to_ip_length(layer, length);
    while (protocol != IPPROTO_TCP)
        if (!take_ipv6_extension(layer, &protocol))
            return false;
    return true;
}

static bool take_ip(struct layer *layer, struct segment *segment)
{
    if (layer->bytes.size < IPV4_HEADER_SIZE)
        return false;
    const int version = read_8(layer, 0) >> 4;
    return version == 4 ? take_ipv4(layer, segment) : version == 6 && take_ipv6(layer, segment);
}

static void set_port(struct address *address, uint16_t port)
{
    if (address->any.sa_family == AF_INET)
        address->v4.sin_port = htons(port);
    else
        address->v6.sin6_port = htons(port);
}

static bool take_tcp(struct layer *layer, struct segment *segment)
{
    if (layer->bytes.size <= TCP_FLAGS_AT)
        return false;
    const size_t header_size = (size_t)(read_8(layer, 12) >> 4) * 4;

    set_port(&segment->from, read_16(layer, 0));
    set_port(&segment->to, read_16(layer, 2));
    segment->flags = read_8(layer, TCP_FLAGS_AT);
    segment->sequence = read_32(layer, 4) + (segment->flags & SEGMENT_SYN ? 1 : 0);
    segment->acknowledged = read_32(layer, 8);
    /* Later fragments are not put together, and the stream ends after them. */
    if (layer->is_fragment)
        segment->flags &= (uint8_t)~SEGMENT_FIN;
    return header_size >= TCP_HEADER_SIZE && take_header(layer, header_size);
}

bool segment_knows_link(int link_type)
{
    return find_link(link_type) != NULL;
}

bool segment_decode(int link_type, struct span packet, size_t sent_size, struct segment *segment)
{
    struct layer layer = {packet, sent_size > packet.size ? sent_size : packet.size, false};

    memset(segment, 0, sizeof *segment);
    if (!take_link(&layer, find_link(link_type)) || !take_ip(&layer, segment) ||
        !take_tcp(&layer, segment))
        return false;
    /* What a reset carries is a diagnostic, not part of the stream. */
    if (!(segment->flags & SEGMENT_RST)) {
        segment->payload = layer.bytes;
        segment->sent_size = layer.sent_size;
    }
    return true;
}
