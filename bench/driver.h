/* The benchmark's load generator and stopwatch. Each job prints its figures on one line. */
#ifndef GBTAPE_BENCH_DRIVER_H
#define GBTAPE_BENCH_DRIVER_H

#include <stddef.h>
#include <stdint.h>

#include "lib/util/span.h"

/* The driver is both the server behind a relay and the bots in front of it. */
struct ends {
    int bot;
    int server;
};

struct wiring {
    int listener;
    uint16_t relay_port;
};

/* Also ends the process if the job takes far too long. */
int listen_for_job(const char *port);
int accept_blocking(int listener);

/* From the two words SERVER_PORT RELAY_PORT. Equal ports measure the bare loopback. */
struct wiring wiring_open(char *const *words);
struct ends wiring_connect(const struct wiring *wiring);

void send_all(int fd, struct span bytes);
void expect_all(int fd, struct span bytes);
double number_of(const char *word);

/* Sorts the values. */
double percentile(double *values, size_t count, double fraction);

/* Each takes the words after its name. */
void job_free_port(char *const *words);
void job_ping(char *const *words);
void job_stream(char *const *words);
void job_crowd(char *const *words);
void job_game(char *const *words);
void job_time(char *const *words);

#endif
