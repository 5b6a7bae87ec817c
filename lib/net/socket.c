#include "lib/net/socket.h"

#include <errno.h>
#include <linux/sockios.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { KEEP_ALIVE_SECONDS = 30 };

static void set_option(int fd, int level, int option, int value)
{
    setsockopt(fd, level, option, &value, sizeof value);
}

/* Accepted sockets inherit TCP_NODELAY from their listener. */
static int open_socket(const struct address *address)
{
    const int fd = socket(address->any.sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);

    if (fd >= 0)
        set_option(fd, IPPROTO_TCP, TCP_NODELAY, 1);
    return fd;
}

static int close_keeping_errno(int fd)
{
    const int cause = errno;

    close(fd);
    errno = cause;
    return -1;
}

static int listen_at(const struct address *address)
{
    const int fd = open_socket(address);

    if (fd < 0)
        return -1;
    set_option(fd, SOL_SOCKET, SO_REUSEADDR, 1);
    if (address->any.sa_family == AF_INET6)
        set_option(fd, IPPROTO_IPV6, IPV6_V6ONLY, 0);
    if (bind(fd, &address->any, address_size(address)) != 0 || listen(fd, SOMAXCONN) != 0)
        return close_keeping_errno(fd);
    return fd;
}

int socket_listen(const struct endpoint *endpoint, struct address *bound, struct error *error)
{
    struct address_list list;

    if (!endpoint_resolve(endpoint, &list, error))
        return -1;
    const int fd = listen_at(&list.items[0]);
    if (fd < 0)
        error_set_errno(error, "cannot listen on %s", address_format(&list.items[0]).text);
    else
        *bound = socket_local_address(fd);
    return fd;
}

int socket_accept(int listener, struct address *peer)
{
    socklen_t size = sizeof *peer;

    return accept4(listener, &peer->any, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
}

int socket_start_connect(const struct address *address)
{
    const int fd = open_socket(address);

    if (fd >= 0 && connect(fd, &address->any, address_size(address)) != 0 && errno != EINPROGRESS)
        return close_keeping_errno(fd);
    return fd;
}

int socket_take_error(int fd)
{
    int cause = 0;
    socklen_t size = sizeof cause;

    return getsockopt(fd, SOL_SOCKET, SO_ERROR, &cause, &size) == 0 ? cause : errno;
}

struct address socket_local_address(int fd)
{
    struct address address = {0};
    socklen_t size = sizeof address;

    getsockname(fd, &address.any, &size);
    return address;
}

struct address socket_peer_address(int fd)
{
    struct address address = {0};
    socklen_t size = sizeof address;

    getpeername(fd, &address.any, &size);
    return address;
}

ssize_t socket_receive(int fd, char *bytes, size_t capacity)
{
    return recv(fd, bytes, capacity, 0);
}

ssize_t socket_send(int fd, struct span bytes)
{
    return send(fd, bytes.data, bytes.size, MSG_NOSIGNAL);
}

void socket_acknowledge(int fd)
{
    set_option(fd, IPPROTO_TCP, TCP_QUICKACK, 1);
}

void socket_keep_alive(int fd)
{
    set_option(fd, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(fd, IPPROTO_TCP, TCP_KEEPIDLE, KEEP_ALIVE_SECONDS);
    set_option(fd, IPPROTO_TCP, TCP_KEEPINTVL, KEEP_ALIVE_SECONDS);
}

size_t socket_unacknowledged(int fd)
{
    int size = 0;

    return ioctl(fd, SIOCOUTQ, &size) == 0 && size > 0 ? (size_t)size : 0;
}

void socket_reset(int fd)
{
    const struct linger discard = {.l_onoff = 1, .l_linger = 0};

    setsockopt(fd, SOL_SOCKET, SO_LINGER, &discard, sizeof discard);
    close(fd);
}
