/* Tells GameBots traffic from anything else by a sample of one direction's bytes. */
#ifndef GBTAPE_IMPORT_SNIFF_H
#define GBTAPE_IMPORT_SNIFF_H

#include "lib/protocol/roles.h"

/* Counts of lines. Other protocols have END and PING too, so a bare word proves nothing. */
struct sniff {
    int from_server; /* certainly GameBots, and of a type that servers send */
    int from_client; /* likewise, but a command */
    int plausible;   /* shaped like a message, those above included */
    int foreign;
    bool starts_foreign;
    enum message_type first_type;
};

struct sniff sniff_sample(struct span sample);

bool sniff_is_gamebots(const struct sniff *sniff);

bool sniff_is_command(struct span line);

#endif
