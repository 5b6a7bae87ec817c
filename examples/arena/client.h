/* The server's end of a connection, without its socket: what every kind of port has in common. */
#ifndef GBTAPE_EXAMPLES_ARENA_CLIENT_H
#define GBTAPE_EXAMPLES_ARENA_CLIENT_H

#include "lib/util/buffer.h"

enum stage {
    STAGE_VACANT,
    STAGE_LOCKED, /* it has yet to give the password */
    STAGE_GREETED,
    STAGE_ACTIVE,  /* it is sent news of the match */
    STAGE_CLOSING, /* it is closed once its outbox is empty */
};

/* Zeroed, it is vacant. */
struct client {
    enum stage stage;
    bool has_had_fin;
    struct buffer inbox;  /* the start of a command */
    struct buffer outbox; /* messages that are yet to be delivered */
};

/* `password` is NULL for an open server. */
void client_greet(struct client *client, const char *greeting, const char *password);

/* Takes the next whole command off bytes that were cut anywhere. It lasts until the next call. */
bool client_next_command(struct client *client, struct span *bytes, struct span *line);

/* Answers a command of a locked client. True if that gave the password. */
bool client_try_unlock(struct client *client, const char *password, struct span line);

/* Sends FIN and marks it for closing, unless it is vacant or closing already. */
void client_finish(struct client *client);

/* Leaves it vacant. */

/* At most once. */
void client_send_fin(struct client *client);

void client_free(struct client *client);

#endif
