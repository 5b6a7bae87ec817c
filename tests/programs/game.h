/* How the test programs reach the game. */
#ifndef GBTAPE_TESTS_PROGRAMS_GAME_H
#define GBTAPE_TESTS_PROGRAMS_GAME_H

#include <stdlib.h>

#include "lib/net/socket.h"

/* A blocking socket. It exits with status 2 if it cannot connect. `port` may be NULL. */
static inline int connect_to_game(const char *port)
{
    const char *const text = port != NULL ? port : getenv("GBTAPE_PORT");
    struct endpoint endpoint;
    struct address_list list;
    struct error error;

    if (text == NULL || !endpoint_parse(span_of(text), &endpoint, &error) ||
        !endpoint_resolve(&endpoint, &list, &error))
        exit(2);
    const int fd = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(fd, &list.items[0].any, address_size(&list.items[0])) != 0)
        exit(2);
    return fd;
}

#endif
