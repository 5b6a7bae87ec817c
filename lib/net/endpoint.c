#include "lib/net/endpoint.h"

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
