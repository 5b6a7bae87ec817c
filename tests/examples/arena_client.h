/* Starts the arena and talks to it, on either of its ports. */
#ifndef GBTAPE_TESTS_EXAMPLES_ARENA_CLIENT_H
#define GBTAPE_TESTS_EXAMPLES_ARENA_CLIENT_H

#include "tests/support/peer.h"
#include "tests/support/process.h"

/* A match that outlasts any test. */
#define START_ARENA(...)                                                                           \
    START(build_path("arena"), "--listen=0", "--speed=40", "--seconds=100000", __VA_ARGS__)

void command(int fd, const char *line);

/* Skips to the next line of a type. */
const char *await(int fd, const char *type);

/* The value of an attribute that the line must have. */
const char *text_in(const char *line, const char *name);

/* Connects a bot, and returns its socket once it has INITED. */
int join(uint16_t port, const char *name);

/* Closes the last socket, and asserts that the arena then ends well. */
void stop(struct process *arena, int fd);

#endif
