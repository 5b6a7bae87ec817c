/* The TCP connections in a capture, called flows until they are known to be GameBots. */
#ifndef GBTAPE_IMPORT_PCAP_FLOW_H
#define GBTAPE_IMPORT_PCAP_FLOW_H

#include "capture/import/pcap/stream.h"
#include "lib/util/error.h"

enum { END_COUNT = 2, NO_END = -1 };

/* One of a flow's two ends, and what it sent. */
struct flow_end {
    struct address address;
    struct stream stream;
};

struct flow {
    struct flow_end ends[END_COUNT]; /* in the order of their addresses */
    size_t index;                    /* in the table's list */
    int listener; /* the end that a handshake shows to be the server, or NO_END */
    bool has_reset;
    int64_t first_packet;
    int64_t last_packet;
    int64_t first_unix_us;
    struct flow *earlier; /* between the same addresses */
};

/* Zeroed, it is empty. */
struct flow_table {
    ARRAY(struct flow *) list; /* in the order they began */
    void *latest;              /* a tree of the last flow between each pair of addresses */
};

/* Takes in each segment of the capture once, in order. */
void flow_table_survey(struct flow_table *table, const struct segment *segment);

/* Call it after the survey, before each further reading of the capture. */
void flow_table_rewind(struct flow_table *table);

/* The flow of a segment that was surveyed; NULL for any other. */
struct flow *flow_table_find(const struct flow_table *table, const struct segment *segment);

void flow_table_free(struct flow_table *table);

/* The end that sent the segment. */
int flow_sender(const struct segment *segment);

#endif
