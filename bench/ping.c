/* ping SERVER_PORT RELAY_PORT ROUNDS: a batch out and a command back. Prints p50 and p99 in us. */
#include <stdio.h>
#include <time.h>

#include "bench/driver.h"
#include "lib/util/alloc.h"

#define BATCH                                                                                      \
    "BEG {Time 61.50}\r\nSLF {Id SELF_DM-Arena.RemoteBot2} {BotId DM-Arena.RemoteBot2} "           \
    "{Location 2431.98,-631.24,-84.00} {Rotation 0,49182,0} {Velocity 0.67,-235.20,0.00} "         \
    "{Name Sample} {Team 255} {Health 85} {Weapon DM-Arena.FlakCannon}\r\nEND {Time 61.50}\r\n"
#define COMMAND "MOVE {FirstLocation 2432.00,-768.00,-84.00}\r\n"

/* Finer than clock_monotonic_us: a round trip can be ten of those. */
static double now_us(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

void job_ping(char *const *words)
{
    const struct wiring wiring = wiring_open(words);
    const struct ends ends = wiring_connect(&wiring);
    const size_t rounds = (size_t)number_of(words[2]);
    double *const round_trips_us = xcalloc(rounds, sizeof *round_trips_us);

    for (size_t i = 0; i < rounds; i++) {
        const double start_us = now_us();

        send_all(ends.server, SPAN(BATCH));
        expect_all(ends.bot, SPAN(BATCH));
        send_all(ends.bot, SPAN(COMMAND));
        expect_all(ends.server, SPAN(COMMAND));
        round_trips_us[i] = now_us() - start_us;
    }
    printf("%.1f %.1f\n", percentile(round_trips_us, rounds, 0.5),
           percentile(round_trips_us, rounds, 0.99));
    free(round_trips_us);
}
