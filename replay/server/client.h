/* The fake server's end of one connection: sending, hearing and hanging up. Nothing here waits. */
#ifndef GBTAPE_REPLAY_SERVER_CLIENT_H
#define GBTAPE_REPLAY_SERVER_CLIENT_H

#include <poll.h>

#include "lib/bot/bot_connection.h"

/* The caller sets `connection`, `is_own_bot`, `hear` and `context`. */
struct client {
    struct bot_connection connection;
    bool is_own_bot;
    void (*hear)(void *context, struct span command);
    void *context;

    struct splitter commands;
    struct buffer heard; /* the same as bytes, until the caller empties it */
    bool has_closed;     /* it will send no more, though it may still listen */
    bool is_gone;
    bool is_full; /* it takes no more for now */
    bool is_hung_up_on;
    int64_t close_by_us; /* real time */
};

struct pollfd client_poll_entry(const struct client *client);

/* Hears the commands that have arrived. `events` are what poll said of it, if anything. */
void client_listen(struct client *client, short events);

/* Returns how much of it was taken. */
size_t client_send(struct client *client, struct span bytes);

bool client_has_unread_bytes(const struct client *client);

/* It hears no more commands, and is told of the end unless a reset is to follow. */
void client_hang_up(struct client *client, bool with_reset);

void client_close(struct client *client, bool with_reset);

/* After client_hang_up. Returns 0 once it has closed, or else the real time to try again. */
int64_t client_close_when_read(struct client *client, bool with_reset);

void client_free(struct client *client);

#endif
