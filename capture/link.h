/*
 * One relayed connection: two mirrored halves, each a socket and what was read from it. A read is
 * forwarded first and recorded second. A half reads no more until its last read has been passed on,
 * so a slow peer slows its own sender and nobody else.
 */
#ifndef GBTAPE_CAPTURE_LINK_H
#define GBTAPE_CAPTURE_LINK_H

#include "capture/live_run.h"

struct link;

/* What an epoll event of one of a link's sockets points to. */
struct half;

/* What all links share. */
struct link_context {
    int epoll_fd;
    struct recorder *recorder;
    struct live_run *run;      /* NULL unless gbtape started a bot */
    ARRAY(struct link *) held; /* whose servers have something for that bot, the oldest first */
    int64_t wake_us;           /* the earliest time at which a link wants link_wake */
    size_t closed_links;       /* that are still to be freed */
};

/* Takes over the client's socket and starts to connect to the server. */
struct link *link_open(struct link_context *context, const struct route *route, int client_fd,
                       const struct address *client);

void link_handle(struct half *half, uint32_t events);
void link_wake(struct link *link, int64_t now_us);

int64_t link_held_since_us(const struct link *link);

/* Takes the commands that the bot has sent on a held link, which a replay hears first too. */
void link_hear_bot(struct link *link);

/* Passes the bot one read, or the end, with that time. Returns 0, or when to try again. */
int64_t link_deliver(struct link *link, int64_t time_us);

/* The monotonic time since which the client has been connected without a word; or NEVER. */
int64_t link_silent_since_us(const struct link *link);

void link_stop(struct link *link);
bool link_is_closed(const struct link *link);

/* Only once it is closed, and no event that was already fetched can point to it. */
void link_free(struct link *link);

#endif
