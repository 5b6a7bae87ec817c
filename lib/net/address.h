/* TCP addresses: as users write them, and as sockets have them. */
#ifndef GBTAPE_NET_ADDRESS_H
#define GBTAPE_NET_ADDRESS_H

#include <netinet/in.h>
#include <stdint.h>

#include "lib/util/error.h"
#include "lib/util/span.h"

#define LOOPBACK_HOST "127.0.0.1"

/* A host name or IP address, and a port. */
struct endpoint {
    char host[256];
    uint16_t port;
};

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
};

enum { ADDRESS_LIST_CAPACITY = 8 };

struct address_list {
    struct address items[ADDRESS_LIST_CAPACITY];
    size_t count;
};

struct address_text {
    char text[64];
};

/* PORT, HOST:PORT or [IPV6]:PORT. A bare port is on the loopback address. */
bool endpoint_parse(struct span text, struct endpoint *endpoint, struct error *error);

/* Every address of the host, IPv4 first. It may wait for a name server. */
bool endpoint_resolve(const struct endpoint *endpoint, struct address_list *list,
                      struct error *error);

socklen_t address_size(const struct address *address);
uint16_t address_port(const struct address *address);
bool address_is_wildcard(const struct address *address);

/* An IPv4 address equals its IPv6-mapped form. */
bool address_equal(const struct address *a, const struct address *b);

/* 127.0.0.1:4000 or [::1]:4000. */
struct address_text address_format(const struct address *address);

/* The host for a program on this machine to connect to: loopback in place of a wildcard. */
struct address_text address_local_host(const struct address *address);

#endif
