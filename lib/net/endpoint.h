/* TCP addresses as users write them. */
#ifndef GBTAPE_NET_ENDPOINT_H
#define GBTAPE_NET_ENDPOINT_H

#include "lib/net/address.h"
#include "lib/util/error.h"

#define LOOPBACK_HOST "127.0.0.1"

/* A host name or IP address, and a port. */
struct endpoint {
    char host[256];
    uint16_t port;
};

enum { ADDRESS_LIST_CAPACITY = 8 };

struct address_list {
    struct address items[ADDRESS_LIST_CAPACITY];
    size_t count;
};

/* PORT, HOST:PORT or [IPV6]:PORT. A bare port is on the loopback address. */
bool endpoint_parse(struct span text, struct endpoint *endpoint, struct error *error);

/* Every address of the host, IPv4 first. It may wait for a name server. */
bool endpoint_resolve(const struct endpoint *endpoint, struct address_list *list,
                      struct error *error);

#endif
