#include "tests/support/peer.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "lib/net/socket.h"
#include "lib/util/file.h"

enum { READ_SIZE = 65536 };

static int make_blocking(int fd)
{
    ck_assert_int_ge(fd, 0);
    ck_assert_int_eq(fcntl(fd, F_SETFL, 0), 0);
    return fd;
}

static struct endpoint endpoint_at(const char *host, uint16_t port)
{
    struct endpoint endpoint = {.port = port};

    span_copy(span_of(host), endpoint.host, sizeof endpoint.host);
    return endpoint;
}

int peer_listen_on(const char *host, uint16_t *port)
{
    const struct endpoint endpoint = endpoint_at(host, 0);
    struct address bound;
    struct error error;
    const int fd = socket_listen(&endpoint, &bound, &error);

    assert_ok(fd >= 0, error);
    *port = address_port(&bound);
    return make_blocking(fd);
}

int peer_listen(uint16_t *port)
{
    return peer_listen_on(LOOPBACK_HOST, port);
}

int peer_accept(int listener)
{
    struct address peer;

    return make_blocking(socket_accept(listener, &peer));
}

int peer_connect_to(const char *host, uint16_t port)
{
    const struct endpoint endpoint = endpoint_at(host, port);
    struct address_list list;
    struct error error;

    assert_ok(endpoint_resolve(&endpoint, &list, &error), error);
    struct pollfd connecting = {.fd = socket_start_connect(&list.items[0]), .events = POLLOUT};
    ck_assert_int_ge(connecting.fd, 0);
    ck_assert_int_eq(poll(&connecting, 1, -1), 1);
    return make_blocking(connecting.fd);
}

int peer_connect(uint16_t port)
{
    return peer_connect_to(LOOPBACK_HOST, port);
}

void peer_send(int fd, struct span bytes)
{
    ck_assert_msg(file_write_all(fd, bytes), "cannot send: %s", strerror(errno));
}

void peer_expect(int fd, struct span expected)
{
    char *const bytes = xmalloc(expected.size);
    const ssize_t size = recv(fd, bytes, expected.size, MSG_WAITALL);

    ck_assert_msg(size >= 0, "cannot receive: %s", strerror(errno));
    const struct span received = {bytes, (size_t)size};
    assert_same_bytes(received, expected);
    free(bytes);
}

const char *peer_read_line(int fd)
{
    struct buffer line = {0};

    for (char c; recv(fd, &c, 1, 0) == 1;) {
        if (c == '\n')
            return keep(&line).data;
        if (c != '\r')
            buffer_push(&line, c);
    }
    buffer_free(&line);
    return NULL;
}

struct span peer_read_all(int fd)
{
    struct buffer all = {0};
    ssize_t size = 0;

    while ((size = recv(fd, buffer_reserve(&all, READ_SIZE), READ_SIZE, 0)) > 0)
        all.size += (size_t)size;
    ck_assert_msg(size == 0, "no orderly end after %zu bytes: %s", all.size, strerror(errno));
    return keep(&all);
}

void peer_expect_reset(int fd)
{
    char c = 0;
    const ssize_t size = recv(fd, &c, 1, 0);
    const int cause = errno;

    ck_assert_int_eq(size, -1);
    ck_assert_int_eq(cause, ECONNRESET);
}

bool peer_has_input(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 1;
}

void peer_await_input(int fd)
{
    ck_assert_int_eq(poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1), 1);
}
