#include "lib/net/address.h"

#include <arpa/inet.h>
#include <stdio.h>

static bool is_v6(const struct address *address)
{
    return address->any.sa_family == AF_INET6;
}

socklen_t address_size(const struct address *address)
{
    return is_v6(address) ? sizeof address->v6 : sizeof address->v4;
}

uint16_t address_port(const struct address *address)
{
    return ntohs(is_v6(address) ? address->v6.sin6_port : address->v4.sin_port);
}

bool address_is_wildcard(const struct address *address)
{
    return is_v6(address) ? IN6_IS_ADDR_UNSPECIFIED(&address->v6.sin6_addr)
                          : address->v4.sin_addr.s_addr == htonl(INADDR_ANY);
}

static struct address unmapped(const struct address *address)
{
    struct address plain = {.v4 = {.sin_family = AF_INET}};

    if (!is_v6(address) || !IN6_IS_ADDR_V4MAPPED(&address->v6.sin6_addr))
        return *address;
    plain.v4.sin_port = address->v6.sin6_port;
    memcpy(&plain.v4.sin_addr, &address->v6.sin6_addr.s6_addr[12], sizeof plain.v4.sin_addr);
    return plain;
}

struct address address_in_family(const struct address *address, sa_family_t family)
{
    struct address mapped = {.v6 = {.sin6_family = AF_INET6, .sin6_port = address->v4.sin_port}};

    if (family != AF_INET6 || is_v6(address))
        return *address;
    mapped.v6.sin6_addr.s6_addr[10] = mapped.v6.sin6_addr.s6_addr[11] = UINT8_MAX;
    memcpy(&mapped.v6.sin6_addr.s6_addr[12], &address->v4.sin_addr, sizeof address->v4.sin_addr);
    return mapped;
}

struct address address_with_port(struct address address, uint16_t port)
{
    if (is_v6(&address))
        address.v6.sin6_port = htons(port);
    else
        address.v4.sin_port = htons(port);
    return address;
}

struct address address_local(const struct address *address)
{
    const struct address loopback = {
        .v4 = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)}};

    return address_is_wildcard(address) ? address_with_port(loopback, address_port(address))
                                        : *address;
}

bool address_equal(const struct address *a, const struct address *b)
{
    const struct address x = unmapped(a);
    const struct address y = unmapped(b);

    if (is_v6(&x) != is_v6(&y) || address_port(&x) != address_port(&y))
        return false;
    return is_v6(&x) ? IN6_ARE_ADDR_EQUAL(&x.v6.sin6_addr, &y.v6.sin6_addr)
                     : x.v4.sin_addr.s_addr == y.v4.sin_addr.s_addr;
}

static void format_host(const struct address *address, char host[static INET6_ADDRSTRLEN])
{
    if (is_v6(address))
        inet_ntop(AF_INET6, &address->v6.sin6_addr, host, INET6_ADDRSTRLEN);
    else
        inet_ntop(AF_INET, &address->v4.sin_addr, host, INET6_ADDRSTRLEN);
}

struct address_text address_format(const struct address *address)
{
    const struct address plain = unmapped(address);
    struct address_text formatted;
    char host[INET6_ADDRSTRLEN];

    format_host(&plain, host);
    snprintf(formatted.text, sizeof formatted.text, is_v6(&plain) ? "[%s]:%u" : "%s:%u", host,
             address_port(&plain));
    return formatted;
}

struct address_text address_local_host(const struct address *address)
{
    const struct address local = address_local(address);
    struct address_text host;

    format_host(&local, host.text);
    return host;
}

int address_compare(const struct address *a, const struct address *b)
{
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): unused bytes are zero. */
    return memcmp(a, b, sizeof *a);
}
