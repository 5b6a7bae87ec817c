/* Reads the TCP segments of a pcap or pcapng file. */
#ifndef GBTAPE_IMPORT_PCAP_PACKET_FILE_H
#define GBTAPE_IMPORT_PCAP_PACKET_FILE_H

#include "capture/import/pcap/segment.h"
#include "capture/import/source.h"

/* The caller sets `source`. The first pass fills in the rest, and later ones stop where it did. */
struct packet_file {
    const struct source *source;
    bool has_been_read;
    int64_t packets;
    int64_t other_packets;      /* that are not TCP */
    int64_t clipped_packets;    /* whose payload the snap length cut short */
    int64_t unreadable_packets; /* on a link of an unknown type */
    int unknown_link;
    int64_t earliest_unix_us;
    struct error damage; /* why the reading stopped early; empty if it did not */
};

typedef bool segment_handler(const struct segment *segment, void *context, struct error *error);

bool packet_file_read(struct packet_file *file, const char *activity, segment_handler *handle,
                      void *context, struct error *error);

bool packet_file_recognizes(struct span head);

/* The time of the first packet, or 0. */
int64_t packet_file_first_unix_us(const struct source *source);

#endif
