#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "bench/driver.h"
#include "lib/net/socket.h"
#include "lib/util/clock.h"
#include "lib/util/file.h"

enum {
    WRITE_SIZE = 16 << 10,
    READ_SIZE = 64 << 10,
    CONNECT_ATTEMPTS = 1000,
    LONGEST_JOB_SECONDS = 900
};

static int listen_on(uint16_t port, struct address *bound)
{
    struct error error;
    const int fd = socket_listen(&(struct endpoint){LOOPBACK_HOST, port}, bound, &error);

    if (fd < 0 || fcntl(fd, F_SETFL, 0) != 0)
        errx(1, "%s", error.text);
    return fd;
}

void job_free_port(char *const *words)
{
    struct address bound;

    (void)words;
    listen_on(0, &bound);
    printf("%u\n", address_port(&bound));
}

int listen_for_job(const char *port)
{
    struct address bound;

    alarm(LONGEST_JOB_SECONDS);
    return listen_on((uint16_t)number_of(port), &bound);
}

int accept_blocking(int listener)
{
    struct address peer;
    const int fd = socket_accept(listener, &peer);

    if (fcntl(fd, F_SETFL, 0) != 0)
        err(1, "cannot accept");
    return fd;
}

struct wiring wiring_open(char *const *words)
{
    return (struct wiring){listen_for_job(words[0]), (uint16_t)number_of(words[1])};
}

/* The relay may still be starting. */
static int connect_to_relay(uint16_t port)
{
    const struct address relay = {.v4 = {.sin_family = AF_INET,
                                         .sin_port = htons(port),
                                         .sin_addr = {htonl(INADDR_LOOPBACK)}}};

    for (int attempt = 0; attempt < CONNECT_ATTEMPTS; attempt++) {
        const int fd = socket_start_connect(&relay);

        if (fd >= 0 && poll(&(struct pollfd){fd, POLLOUT, 0}, 1, -1) == 1 &&
            socket_take_error(fd) == 0)
            return fd;
        if (fd >= 0)
            close(fd);
        clock_sleep(20 * MILLISECOND);
    }
    errx(1, "nothing listens on port %u", port);
}

struct ends wiring_connect(const struct wiring *wiring)
{
    const int bot = connect_to_relay(wiring->relay_port);

    if (fcntl(bot, F_SETFL, 0) != 0)
        err(1, "cannot connect");
    return (struct ends){bot, accept_blocking(wiring->listener)};
}

void send_all(int fd, struct span bytes)
{
    while (bytes.size > 0) {
        const struct span part = span_head(bytes, WRITE_SIZE);

        if (!file_write_all(fd, part))
            err(1, "cannot send");
        bytes = span_skip(bytes, part.size);
    }
}

void expect_all(int fd, struct span bytes)
{
    char received[READ_SIZE];

    while (bytes.size > 0) {
        const ssize_t size = read(fd, received, span_head(bytes, sizeof received).size);

        if (size <= 0 || !span_starts_with(bytes, (struct span){received, (size_t)size}))
            errx(1, "the relay changed the bytes, or lost the last %zu", bytes.size);
        bytes = span_skip(bytes, (size_t)size);
    }
}
