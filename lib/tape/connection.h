/* What a tape says about one TCP connection. schema.sql describes each field. */
#ifndef GBTAPE_TAPE_CONNECTION_H
#define GBTAPE_TAPE_CONNECTION_H

#include <stdint.h>

#include "lib/util/span.h"

/* Values of `kind`. */
#define KIND_UNKNOWN "unknown"
#define KIND_BOT "bot"
#define KIND_CONTROL "control"
#define KIND_OBSERVER "observer"

/* Values of `ended_by`, beside side_name's "server" and "client". */
#define ENDED_BY_GBTAPE "gbtape"

/* Values of `ending`. */
#define ENDING_OPEN "open"
#define ENDING_CLOSE "close"
#define ENDING_RESET "reset"
#define ENDING_REFUSED "refused"         /* the server could not be reached */
#define ENDING_STOPPED "stopped"         /* the recorder was told to stop */
#define ENDING_INTERRUPTED "interrupted" /* the recorder was killed */
#define ENDING_DROPPED "dropped"         /* reset by gbtape fuzz, to see what the bot does */
#define ENDING_UNKNOWN "unknown"         /* imported or cut without its end */

/* Bits of `controls`: what gbtape held fixed while the bot played. */
enum {
    CONTROL_LOCKSTEP = 1,
    CONTROL_CLOCK = 2,
    CONTROL_RANDOM = 4,
    CONTROL_HASHES = 8,
    CONTROL_VIRTUAL_TIME = 16, /* goes with the first two; release 1 had a simpler clock */
    CONTROL_ALL = 31,
};

/* For connections whose bot gbtape did not start. The origin is 2020-01-01T00:00:00Z. */
#define DEFAULT_CLOCK_ORIGIN_US INT64_C(1577836800000000)
#define DEFAULT_SEED INT64_C(1)

/* Text is valid UTF-8 if gbtape wrote it, but always untrusted. Empty means unknown. */
struct connection {
    int64_t id;
    char identity[33];
    char kind[16];
    char bot_name[128];
    char map[128];
    char client_address[64];
    char listen_address[64];
    char server_address[64];
    int64_t start_us;
    int64_t start_unix_us; /* 0 if unknown */
    int64_t end_us;
    int64_t paced_from_us;
    char ended_by[16];
    char ending[16];
    int64_t clock_origin_us;
    int64_t seed;
    int64_t controls;
    int64_t records;
    int64_t lines;
    int64_t bytes;
    int64_t gaps;

    int64_t run; /* 0 if it belongs to none */
    int64_t route;
};

/* One of its addresses without the port. */
static inline struct span connection_host(const char *address)
{
    const char *const colon = strrchr(address, ':');

    return span_head(span_of(address), colon ? (size_t)(colon - address) : SIZE_MAX);
}

/* Such as "closed by the server". */
struct ending_text {
    char text[64];
};
struct ending_text connection_describe_ending(const struct connection *connection);

#endif
