/* Puts fragmented IP datagrams back together. */
#ifndef GBTAPE_CAPTURE_IMPORT_PCAP_FRAGMENTS_H
#define GBTAPE_CAPTURE_IMPORT_PCAP_FRAGMENTS_H

#include "lib/net/address.h"
#include "lib/util/span.h"

struct fragment {
    struct address from;
    struct address to;
    uint32_t id;
    size_t offset;
    bool is_last;
    struct span bytes;
};

/* Zeroed, it is empty. Beyond so many unfinished datagrams, the oldest is dropped. */
struct fragments {
    struct datagram *datagrams[64];
    size_t next;
};

/* If that completes a datagram, `payload` is all of it, until the next call. */
bool fragments_add(struct fragments *fragments, const struct fragment *fragment,
                   struct span *payload);

void fragments_free(struct fragments *fragments);

#endif
