/*
 * Reads pcapng. libpcap cannot, once a file has interfaces of two link types, as Wireshark writes
 * when several adapters are ticked.
 */
#ifndef GBTAPE_CAPTURE_IMPORT_PCAP_PCAPNG_H
#define GBTAPE_CAPTURE_IMPORT_PCAP_PCAPNG_H

#include <stdint.h>
#include <stdio.h>

#include "lib/util/array.h"
#include "lib/util/buffer.h"
#include "lib/util/error.h"

#define PCAPNG_MAGIC "\x0a\x0d\x0d\x0a"

struct packet {
    int link_type; /* one of libpcap's DLT_ values */
    int64_t seconds;
    int64_t microseconds;
    struct span bytes;
    size_t sent_size;
};

struct pcapng_interface {
    int link_type;
    uint64_t ticks_per_second;
    uint64_t offset_seconds;
    uint64_t snap_length; /* 0 for none */
};

/* The caller sets `file`. */
struct pcapng {
    FILE *file;
    bool is_big_endian;
    ARRAY(struct pcapng_interface) interfaces;
    struct buffer block;
    bool has_time;
    struct packet last_timed; /* only its time is kept */
};

/* False at the end, or with `damage` set. The bytes last until the next call. */
bool pcapng_next(struct pcapng *reader, struct packet *packet, struct error *damage);

void pcapng_free(struct pcapng *reader);

#endif
