/* A port that the recorder listens on, and the server that it leads to. */
#ifndef GBTAPE_CAPTURE_ROUTE_H
#define GBTAPE_CAPTURE_ROUTE_H

#include "lib/net/address.h"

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

/* Its address; or its name, if it has several and so any of them may answer. */
void route_describe_server(const struct route *route, char *text, size_t capacity);

/* Looks the servers up and starts to listen. Refuses a route that leads back to the recorder. */
bool routes_open(struct route *routes, size_t count, struct error *error);
void routes_close(struct route *routes, size_t count);

#endif
