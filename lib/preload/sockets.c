#include "lib/preload/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/stat.h>

#include "lib/preload/processes.h"
#include "lib/preload/wait.h"

enum { FOLLOWED_DESCRIPTORS = 1024 };

/* For a connection to another server: 1 + its index in the page. */
static _Atomic uint8_t peers[FOLLOWED_DESCRIPTORS];
static atomic_bool has_timeouts;

static _Atomic int64_t *asked_at_us(int fd)
{
    const uint8_t peer = fd >= 0 && fd < FOLLOWED_DESCRIPTORS ? peers[fd] : 0;

    return peer > 0 ? &preload_page()->peer_asked_at_us[peer - 1] : NULL;
}

ssize_t sockets_note_input(int fd, ssize_t result)
{
    _Atomic int64_t *const asked = asked_at_us(fd);

    if (asked != NULL && result >= 0)
        *asked = 0;
    return result;
}

ssize_t sockets_note_output(int fd, ssize_t result)
{
    _Atomic int64_t *const asked = asked_at_us(fd);

    if (asked != NULL && result > 0 && *asked == 0)
        *asked = preload_real_time_us(CLOCK_MONOTONIC);
    return result;
}

void sockets_forget(int fd)
{
    if (asked_at_us(fd) == NULL)
        return;
    sockets_note_input(fd, 0);
    peers[fd] = 0;
}

EXPORT int setsockopt(int fd, int level, int option, const void *value, socklen_t size)
{
    FIND_REAL(setsockopt);

    if (level == SOL_SOCKET && (option == SO_RCVTIMEO || option == SO_SNDTIMEO))
        has_timeouts = preload_is_virtual();
    return real(fd, level, option, value, size);
}

bool sockets_await(int fd, short events, int flags)
{
    struct timeval timeout = {0};
    socklen_t size = sizeof timeout;

    if (!has_timeouts || (flags & MSG_DONTWAIT))
        return true;
    const int saved_errno = errno;
    getsockopt(fd, SOL_SOCKET, events == POLLIN ? SO_RCVTIMEO : SO_SNDTIMEO, &timeout, &size);
    errno = saved_errno;
    if ((timeout.tv_sec == 0 && timeout.tv_usec == 0) || (fcntl(fd, F_GETFL) & O_NONBLOCK))
        return true;
    const int ready = ppoll(&(struct pollfd){.fd = fd, .events = events}, 1,
                            &(struct timespec){timeout.tv_sec, timeout.tv_usec * 1000}, NULL);
    if (ready == 0)
        errno = EAGAIN;
    return ready > 0;
}

/* What Nagle's algorithm holds back would be let go by a timer of the kernel's, in real time. */
static void send_at_once(int fd)
{
    const int saved_errno = errno;

    if (preload_is_virtual())
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    errno = saved_errno;
}

static bool is_internet(const struct address *address)
{
    return address->any.sa_family == AF_INET || address->any.sa_family == AF_INET6;
}

static bool is_own_port(uint16_t port)
{
    return preload_page()->own_ports[port / 64] >> (port % 64) & 1;
}

EXPORT int listen(int fd, int backlog)
{
    FIND_REAL(listen);
    const int result = real(fd, backlog);
    struct address address = {0};

    if (result == 0 && getsockname(fd, &address.any, &(socklen_t){sizeof address}) == 0 &&
        is_internet(&address)) {
        const uint16_t port = address_port(&address);

        preload_page()->own_ports[port / 64] |= UINT64_C(1) << (port % 64);
        send_at_once(fd);
    }
    return result;
}

static bool is_stream(int fd)
{
    int type = 0;

    return getsockopt(fd, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0 &&
           type == SOCK_STREAM;
}

/* NULL unless the address is gbtape's or the game's. */
static const struct address *find_redirect(const struct address *address)
{
    const struct shared_page *const page = preload_page();

    for (size_t i = 0; i < page->redirect_count && is_internet(address); i++) {
        const struct address *const from = &page->redirects[i].from;

        if (address_is_wildcard(from)
                ? address_port(from) == address_port(address) && !is_own_port(address_port(from))
                : address_equal(from, address))
            return &page->redirects[i].to;
    }
    return NULL;
}

static int real_connect(int fd, const struct sockaddr *address, socklen_t size)
{
    FIND_REAL(connect);

    return real(fd, (__CONST_SOCKADDR_ARG){.__sockaddr__ = address}, size);
}

static int connect_to_gbtape(int fd, const struct address *asked, const struct address *target)
{
    struct shared_page *const page = preload_page();
    const struct address address = address_in_family(target, asked->any.sa_family);
    struct stat status = {0};

    /* So that processes and threads which connect at once always do so in the same order. */
    wait_for_turn();
    processes_note_connection();
    fstat(fd, &status);
    const uint64_t place = page->socket_count++ % RECENT_SOCKETS;
    page->game_sockets[place] = status.st_ino;
    page->game_processes[place] = getpid();
    return real_connect(fd, &address.any, address_size(&address));
}

static int connect_to_peer(int fd, const struct sockaddr *address, socklen_t size)
{
    struct shared_page *const page = preload_page();
    struct wait wait;

    wait_begin_working(&wait);
    const int result = real_connect(fd, address, size);
    wait_end(&wait);
    /* glibc looks for its name service's socket in every program. */
    if (result != 0 && address->sa_family == AF_UNIX)
        return result;
    page->peer_connected_at_us = preload_real_time_us(CLOCK_MONOTONIC);
    if (fd < FOLLOWED_DESCRIPTORS)
        peers[fd] = (uint8_t)(1 + page->peer_count++ % MOST_PEERS);
    return result;
}

EXPORT int connect(int fd, __CONST_SOCKADDR_ARG destination, socklen_t size)
{
    const struct sockaddr *const given = destination.__sockaddr__;
    struct address address = {0};

    if (given == NULL || !is_stream(fd))
        return real_connect(fd, given, size);
    memcpy(&address, given, size < sizeof address ? size : sizeof address);
    const struct address *const target = find_redirect(&address);
    if (target != NULL)
        return connect_to_gbtape(fd, &address, target);
    if (!is_internet(&address) || !is_own_port(address_port(&address)))
        return connect_to_peer(fd, given, size);
    send_at_once(fd);
    return real_connect(fd, given, size);
}
