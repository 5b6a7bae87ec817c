/* TCP addresses as sockets have them. The preloaded library links this too. */
#ifndef GBTAPE_NET_ADDRESS_H
#define GBTAPE_NET_ADDRESS_H

#include <netinet/in.h>
#include <stdint.h>

#include "lib/util/span.h"

struct address {
    union {
        struct sockaddr any;
        struct sockaddr_in v4;
        struct sockaddr_in6 v6;
    };
};

struct address_text {
    char text[64];
};

socklen_t address_size(const struct address *address);
uint16_t address_port(const struct address *address);
bool address_is_wildcard(const struct address *address);

struct address address_with_port(struct address address, uint16_t port);

/* As a socket of that family takes it: an IPv4 address is mapped for an IPv6 socket. */
struct address address_in_family(const struct address *address, sa_family_t family);

/* An IPv4 address equals its IPv6-mapped form. */
bool address_equal(const struct address *a, const struct address *b);

/* 127.0.0.1:4000 or [::1]:4000. */
struct address_text address_format(const struct address *address);

/* What a program on this machine connects to: loopback in place of a wildcard. */
struct address address_local(const struct address *address);
struct address_text address_local_host(const struct address *address);

/* For sorting and searching. The unused bytes of both addresses must be zero. */
int address_compare(const struct address *a, const struct address *b);

#endif
