/* Non-blocking TCP sockets, with Nagle's algorithm off. */
#ifndef GBTAPE_NET_SOCKET_H
#define GBTAPE_NET_SOCKET_H

#include <sys/types.h>

#include "lib/net/endpoint.h"

/* Returns the socket, or -1. `bound` gets the port that was picked for port 0. */
int socket_listen(const struct endpoint *endpoint, struct address *bound, struct error *error);

/* Each returns a socket, or -1 with errno set. A connect is complete when it becomes writable. */
int socket_accept(int listener, struct address *peer);
int socket_start_connect(const struct address *address);

/* The errno value that a finished connect or a reset left behind; 0 if none. */
int socket_take_error(int fd);

struct address socket_local_address(int fd);
struct address socket_peer_address(int fd);

/* As recv and send, with no SIGPIPE. */
ssize_t socket_receive(int fd, char *bytes, size_t capacity);
ssize_t socket_send(int fd, struct span bytes);

/* Acknowledges at once what was read, which releases a peer that Nagle's algorithm holds up. */
void socket_acknowledge(int fd);

/* Has the kernel notice, within minutes, a peer that is gone without having closed. */
void socket_keep_alive(int fd);

/* How many sent bytes the peer has yet to acknowledge. */
size_t socket_unacknowledged(int fd);

/* Closes so that the peer sees a reset. */
void socket_reset(int fd);

#endif
