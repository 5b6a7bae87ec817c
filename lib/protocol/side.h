#ifndef GBTAPE_PROTOCOL_SIDE_H
#define GBTAPE_PROTOCOL_SIDE_H

/* Who sent something. The values are stored on tapes. */
enum side { SIDE_SERVER = 0, SIDE_CLIENT = 1 };

enum { SIDE_COUNT = 2 };

static inline enum side side_opposite(enum side side)
{
    return side == SIDE_SERVER ? SIDE_CLIENT : SIDE_SERVER;
}

static inline const char *side_name(enum side side)
{
    return side == SIDE_SERVER ? "server" : "client";
}

#endif
