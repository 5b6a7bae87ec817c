/* Finds the TCP segment in a packet. Checksums are ignored, as offloading leaves them wrong. */
#ifndef GBTAPE_IMPORT_PCAP_SEGMENT_H
#define GBTAPE_IMPORT_PCAP_SEGMENT_H

#include "capture/import/pcap/fragments.h"

enum {
    SEGMENT_FIN = 0x01,
    SEGMENT_SYN = 0x02,
    SEGMENT_RST = 0x04,
    SEGMENT_PSH = 0x08,
    SEGMENT_ACK = 0x10
};

struct segment {
    int64_t packet; /* its number in the capture, from 1 */
    int64_t unix_us;
    struct address from; /* unused bytes are zero, so addresses can be compared as memory */
    struct address to;
    uint32_t sequence; /* of the payload's first byte, also in a SYN */
    uint32_t acknowledged;
    uint8_t flags;
    struct span payload; /* as far as it was captured */
    size_t sent_size;    /* of the whole payload */
    bool is_fragment;    /* so `sent_size` is only the least that it can be */
};

/* `link_type` is one of libpcap's DLT_ values. */
bool segment_knows_link(int link_type);

/* Fills in all but the number and time. `sent_size` is the packet's. False if it is not TCP. */
bool segment_decode(int link_type, struct span packet, size_t sent_size,
                    struct fragments *fragments, struct segment *segment);

#endif
