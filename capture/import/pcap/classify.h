/* Decides which of a capture's flows are GameBots, and which end of each is the server. */
#ifndef GBTAPE_IMPORT_PCAP_CLASSIFY_H
#define GBTAPE_IMPORT_PCAP_CLASSIFY_H

#include "capture/import/pcap/flow.h"
#include "capture/import/pcap/packet_file.h"
#include "capture/import/request.h"

struct flow_class {
    bool is_wanted;
    bool lacks_start; /* the capture began after the connection did */
    int server;       /* one of the flow's ends */
};

/* Fills in the class of each flow, by the request's ports or else by reading the capture. */
bool classify_flows(struct packet_file *file, struct flow_table *flows,
                    const struct import_request *request, struct flow_class *classes,
                    struct error *error);

#endif
