#include "capture/route.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/random.h>
#include <unistd.h>

#include "lib/net/socket.h"
#include "lib/util/clock.h"

bool route_parse(const char *text, const char *server_host, struct route *route,
                 struct error *error)
{
    struct span server = span_of(text);
    struct span listen;

    *route = (struct route){.listener = -1};
    if (!span_cut(&server, '=', &listen))
        return FAIL(error, "the route '%s' has no '='; write it as 4000=HOST:3000", text);
    if (!endpoint_parse(listen, &route->listen, error) ||
        !endpoint_parse(server, &route->server, error))
        return FAIL_WRAP(error, "the route '%s'", text);
    if (route->server.port == 0)
        return FAIL(error, "the route '%s': the server cannot be on port 0", text);
    if (!span_contains(server, SPAN(":"))) {
        struct span host = span_of(server_host);

        if (host.size >= 2 && host.data[0] == '[')
            host = span_head(span_skip(host, 1), host.size - 2);
        span_copy(host, route->server.host, sizeof route->server.host);
    }
    return true;
}

static void describe_address(const struct address *address,
                             char text[static sizeof(struct address_text)])
{
    span_copy(span_of(address_format(address).text), text, sizeof(struct address_text));
}

struct connection route_describe_connection(const struct route *route, int client_fd,
                                            const struct address *client)
{
    const struct address listening = socket_local_address(client_fd);
    struct connection connection = {.start_unix_us = clock_unix_us()};
    uint64_t identity = (uint64_t)connection.start_unix_us;

    if (getrandom(&identity, sizeof identity, GRND_NONBLOCK) < 0)
        identity ^= address_port(client);
    snprintf(connection.identity, sizeof connection.identity, "%016" PRIx64, identity);
    describe_address(client, connection.client_address);
    describe_address(&listening, connection.listen_address);
    /* Of a name's several addresses, any may be the one that answers. */
    if (route->server_addresses.count == 1)
        describe_address(&route->server_addresses.items[0], connection.server_address);
    else
        snprintf(connection.server_address, sizeof connection.server_address, "%.56s:%u",
                 route->server.host, route->server.port);
    return connection;
}

/* Only an address of this machine can be bound to. */
static bool is_on_this_machine(struct address address)
{
    const int fd = socket(address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);

    address = address_with_port(address, 0);
    const bool is_bound = fd >= 0 && bind(fd, &address.any, address_size(&address)) == 0;
    if (fd >= 0)
        close(fd);
    return is_bound;
}

static bool leads_to(const struct address *target, const struct address *listening)
{
    if (address_port(target) != address_port(listening))
        return false;
    if (address_is_wildcard(listening) && listening->any.sa_family == AF_INET6)
        return is_on_this_machine(*target);
    if (address_is_wildcard(listening) || address_is_wildcard(target))
        return target->any.sa_family == listening->any.sa_family && is_on_this_machine(*target);
    return address_equal(target, listening);
}

static bool check_no_loop(const struct route *route, const struct route *routes, size_t count,
                          struct error *error)
{
    for (size_t i = 0; i < route->server_addresses.count; i++)
        for (size_t j = 0; j < count; j++)
            if (leads_to(&route->server_addresses.items[i], &routes[j].bound))
                return FAIL(error,
                            "the route from %s points at gbtape itself: it listens on %s too",
                            address_format(&route->bound).text,
                            address_format(&route->server_addresses.items[i]).text);
    return true;
}

bool routes_open(struct route *routes, size_t count, struct error *error)
{
    bool ok = true;

    for (size_t i = 0; ok && i < count; i++) {
        routes[i].listener = socket_listen(&routes[i].listen, &routes[i].bound, error);
        ok = routes[i].listener >= 0 &&
             endpoint_resolve(&routes[i].server, &routes[i].server_addresses, error);
    }
    for (size_t i = 0; ok && i < count; i++)
        ok = check_no_loop(&routes[i], routes, count, error);
    if (!ok)
        routes_close(routes, count);
    return ok;
}

void routes_close(struct route *routes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (routes[i].listener >= 0)
            close(routes[i].listener);
        routes[i].listener = -1;
    }
}
