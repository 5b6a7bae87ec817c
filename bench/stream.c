/* stream SERVER_PORT RELAY_PORT CONNECTIONS FILE: sends the file down each. Prints the seconds. */
#include <err.h>
#include <pthread.h>

#include "bench/driver.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"

struct flow {
    struct ends ends;
    struct span bytes;
    pthread_t sender;
    pthread_t receiver;
};

static void *send_flow(void *argument)
{
    const struct flow *const flow = argument;

    send_all(flow->ends.server, flow->bytes);
    return NULL;
}

static void *receive_flow(void *argument)
{
    const struct flow *const flow = argument;

    expect_all(flow->ends.bot, flow->bytes);
    return NULL;
}

void job_stream(char *const *words)
{
    const struct wiring wiring = wiring_open(words);
    const size_t count = (size_t)number_of(words[2]);
    struct flow *const flows = xcalloc(count, sizeof *flows);
    struct buffer file = {0};
    struct error error;

    if (!file_read(words[3], &file, &error))
        errx(1, "%s", error.text);
    for (size_t i = 0; i < count; i++)
        flows[i] = (struct flow){.ends = wiring_connect(&wiring), .bytes = buffer_span(&file)};
    const int64_t start_us = clock_monotonic_us();
    for (size_t i = 0; i < count; i++)
        if (pthread_create(&flows[i].sender, NULL, send_flow, &flows[i]) != 0 ||
            pthread_create(&flows[i].receiver, NULL, receive_flow, &flows[i]) != 0)
            errx(1, "cannot start a thread");
    for (size_t i = 0; i < count; i++) {
        pthread_join(flows[i].sender, NULL);
        pthread_join(flows[i].receiver, NULL);
    }
    printf("%.4f\n", clock_seconds(clock_monotonic_us() - start_us));
    buffer_free(&file);
    free(flows);
}
