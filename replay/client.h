/* The fake server's end of one connection: sending, hearing, waiting and hanging up. */
#ifndef GBTAPE_REPLAY_CLIENT_H
#define GBTAPE_REPLAY_CLIENT_H

#include "lib/bot/bot.h"
#include "lib/bot/dialogue.h"

/* Zero it and set the first five. */
struct client {
    int fd;
    struct bot *bot; /* if gbtape started it */
    int keyboard_fd; /* or -1 */
    void (*hear)(void *context, struct span command);
    void *context;

    struct dialogue dialogue;
    struct splitter commands;
    bool has_closed; /* it will send no more, though it may still listen */
    bool is_gone;
};

/* Hears commands until something happens or the monotonic deadline. True if a key is waiting. */
bool client_wait(struct client *client, int64_t deadline_us);

/* Hears the commands that have arrived. */
void client_listen(struct client *client);

/* False if the client is gone, or takes nothing for `timeout_us`, which can be NEVER. */
bool client_send(struct client *client, struct span bytes, int64_t timeout_us);

/* Waits, for at most that long, until the client has read all that it was sent. */
void client_await_reading(struct client *client, int64_t patience_us);

/* Closes or resets the connection, without cutting off what the client has yet to read. */
void client_hang_up(struct client *client, bool with_reset);

#endif
