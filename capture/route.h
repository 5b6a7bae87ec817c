/* A port that the recorder listens on, and the server that it leads to. */
#ifndef GBTAPE_CAPTURE_ROUTE_H
#define GBTAPE_CAPTURE_ROUTE_H

#include "lib/net/endpoint.h"
#include "lib/tape/connection.h"

struct route {
    struct endpoint listen;
    struct endpoint server;

    /* Set by routes_open. */
    int listener;
    struct address bound;
    struct address_list server_addresses;
};

/* [HOST:]PORT=[HOST:]PORT. A server without a host is on `server_host`. */
bool route_parse(const char *text, const char *server_host, struct route *route,
                 struct error *error);

/* The row of a connection that has just been accepted: a new identity, the date and addresses. */
struct connection route_describe_connection(const struct route *route, int client_fd,
                                            const struct address *client);

/* Looks the servers up and starts to listen. Refuses a route that leads back to the recorder. */
bool routes_open(struct route *routes, size_t count, struct error *error);
void routes_close(struct route *routes, size_t count);

#endif
