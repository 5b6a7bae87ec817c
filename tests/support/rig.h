/* A recorder between a server and a bot that the test plays itself. The tape is t.db. */
#ifndef GBTAPE_TESTS_SUPPORT_RIG_H
#define GBTAPE_TESTS_SUPPORT_RIG_H

#include <signal.h>
#include <unistd.h>

#include "lib/tape/connection.h"
#include "tests/support/peer.h"
#include "tests/support/process.h"

struct rig {
    struct process capture;
    int listener;  /* the server's */
    uint16_t port; /* the recorder's */
};

struct pair {
    int bot;
    int server;
};

/* `before` goes in front of gbtape, and `after` follows "capture". Each ends with NULL. */
struct rig rig_start_with(const char *const *before, const char *const *after);
struct rig rig_start(void);

/* With tests/preload/bad_disk.c in it, and one more variable. */
struct rig rig_start_on_bad_disk(const char *variable);

struct pair rig_connect(const struct rig *rig);

/* Stops it with SIGINT and asserts its status. */
struct outcome rig_stop(struct rig *rig, int status);

/* Sends from one socket, in a process of its own so that it cannot block the test. */
pid_t send_in_background(int fd, struct span bytes);

/* Sends from one socket and asserts that the other receives just that. */
void pass_through(int from, int to, struct span bytes);

struct span random_bytes(uint64_t seed, size_t size);

/* What one side of a connection sent, whether or not the tape has flaws. */
struct span recorded_bytes(const char *tape, int connection, const char *side);
struct connection recorded_connection(const char *tape, int connection);

/* Waits until that many bytes of the connection have been committed. */
void await_recorded(const char *tape, int connection, size_t bytes);

#endif
