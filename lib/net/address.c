#include "lib/net/address.h"

#include <arpa/inet.h>
#include <netdb.h>
#include <stdio.h>

#include "lib/util/parse.h"

bool endpoint_parse(struct span text, struct endpoint *endpoint, struct error *error)
{
    const char *const colon = memrchr(text.data, ':', text.size);
    struct span host = colon ? span_head(text, (size_t)(colon - text.data)) : SPAN(LOOPBACK_HOST);
    const struct span port = colon ? span_skip(text, host.size + 1) : text;
    int64_t number = 0;

    if (!parse_integer(port, &number) || number < 0 || number > UINT16_MAX)
        return FAIL(error, "'%.*s' does not end in a port from 0 to 65535", SPAN_ARGS(text));
    if (host.size >= 2 && host.data[0] == '[' && host.data[host.size - 1] == ']')
        host = span_head(span_skip(host, 1), host.size - 2);
    else if (span_contains(host, SPAN(":")))
        return FAIL(error, "'%.*s': write an IPv6 address as [::1]:3000", SPAN_ARGS(text));
    if (host.size == 0 || host.size >= sizeof endpoint->host)
        return FAIL(error, "'%.*s' has no usable host before the port", SPAN_ARGS(text));
    span_copy(host, endpoint->host, sizeof endpoint->host);
    endpoint->port = (uint16_t)number;
    return true;
}

static void collect(const struct addrinfo *found, int family, struct address_list *list)
{
    for (; found != NULL && list->count < ADDRESS_LIST_CAPACITY; found = found->ai_next) {
        if (found->ai_family == family) {
            struct address *const address = &list->items[list->count++];

            *address = (struct address){0};
            memcpy(address, found->ai_addr, found->ai_addrlen);
        }
    }
}

bool endpoint_resolve(const struct endpoint *endpoint, struct address_list *list,
                      struct error *error)
{
    const struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found = NULL;
    char port[8];

    snprintf(port, sizeof port, "%u", endpoint->port);
    const int status = getaddrinfo(endpoint->host, port, &hints, &found);
    if (status != 0)
        return FAIL(error, "cannot look up %s: %s", endpoint->host, gai_strerror(status));
    list->count = 0;
    collect(found, AF_INET, list);
    collect(found, AF_INET6, list);
    freeaddrinfo(found);
    return list->count > 0 || FAIL(error, "%s has no IP address", endpoint->host);
}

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
    struct address_text host = {LOOPBACK_HOST};

    if (!address_is_wildcard(address))
        format_host(address, host.text);
    return host;
}
