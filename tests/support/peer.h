/* Blocking loopback sockets, for tests that play the server or the bot themselves. */
#ifndef GBTAPE_TESTS_SUPPORT_PEER_H
#define GBTAPE_TESTS_SUPPORT_PEER_H

#include <stdint.h>

#include "tests/support/test.h"

/* On a free port of 127.0.0.1, or of the host given. */
int peer_listen(uint16_t *port);
int peer_listen_on(const char *host, uint16_t *port);
int peer_accept(int listener);
int peer_connect(uint16_t port);
int peer_connect_to(const char *host, uint16_t port);

void peer_send(int fd, struct span bytes);

/* Reads as many bytes as are expected and asserts that they are those. */
void peer_expect(int fd, struct span expected);

/* The next line, without its CRLF; NULL at the end of the stream. */
const char *peer_read_line(int fd);

/* Everything up to an orderly end of the stream. */
struct span peer_read_all(int fd);

/* Asserts that the next thing to arrive is a reset. */
void peer_expect_reset(int fd);

bool peer_has_input(int fd);
void peer_await_input(int fd);

#endif
