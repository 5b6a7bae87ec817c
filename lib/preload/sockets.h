/* Where the bot connects to, and what it has asked of servers other than the game. */
#ifndef GBTAPE_PRELOAD_SOCKETS_H
#define GBTAPE_PRELOAD_SOCKETS_H

#include <stdbool.h>
#include <sys/types.h>

/*
 * Spends a socket's own timeout in virtual time, before a call that would block. False, with errno
 * set, if the call is not to be made. `flags` are those of recv and send.
 */
bool sockets_await(int fd, short events, int flags);

/* Each takes and returns the result of the call. */
ssize_t sockets_note_input(int fd, ssize_t result);
ssize_t sockets_note_output(int fd, ssize_t result);

void sockets_forget(int fd);

#endif
