/* The event loop: accepts clients on every route, and relays each to its server. */
#ifndef GBTAPE_CAPTURE_RELAY_H
#define GBTAPE_CAPTURE_RELAY_H

#include "capture/live_run.h"

struct relay_options {
    const struct route *routes;
    size_t route_count;
    size_t most_links;
    struct recorder *recorder;
    struct live_run *run; /* may be NULL */
};

struct relay;

struct relay *relay_new(const struct relay_options *options, struct error *error);

/* Relays until the monotonic deadline, or until a signal arrives. */
void relay_run(struct relay *relay, int64_t deadline_us);

size_t relay_link_count(const struct relay *relay);

/* Closes every connection. */
void relay_free(struct relay *relay);

#endif
