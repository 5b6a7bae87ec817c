/* Reads, writes, accepts and closes, which matter on sockets, timerfds and random devices. */
#include <poll.h>
#include <sys/uio.h>
#include <unistd.h>

#include "lib/preload/calls.h"
#include "lib/preload/interval_timers.h"
#include "lib/preload/jdwp.h"
#include "lib/preload/preload.h"
#include "lib/preload/random_devices.h"
#include "lib/preload/sockets.h"

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): _FORTIFY_SOURCE's names */
ssize_t __read_chk(int fd, void *bytes, size_t size, size_t capacity);
ssize_t __recv_chk(int fd, void *bytes, size_t size, size_t capacity, int flags);
ssize_t __recvfrom_chk(int fd, void *bytes, size_t size, size_t capacity, int flags,
                       struct sockaddr *from, socklen_t *from_size);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WRAP(type, name, parameters, flags, events, call)                                          \
    EXPORT type name parameters                                                                    \
    {                                                                                              \
        FIND_REAL(name);                                                                           \
                                                                                                   \
        calls_note_transfer(fd, CALLER);                                                           \
        return sockets_await(fd, events, flags) ? call : -1;                                       \
    }
#define WRAP_INPUT(name, parameters, flags, call)                                                  \
    WRAP(ssize_t, name, parameters, flags, POLLIN, sockets_note_input(fd, call))
#define WRAP_OUTPUT(name, parameters, flags, call)                                                 \
    WRAP(ssize_t, name, parameters, flags, POLLOUT, sockets_note_output(fd, call))
/* NOLINTEND(bugprone-macro-parentheses) */

static ssize_t seed_one(int fd, void *bytes, size_t size, ssize_t result, const void *caller)
{
    return random_devices_replace(fd, &(struct iovec){bytes, size}, 1, result, caller);
}

/* clang-format off */
WRAP_INPUT(read, (int fd, void *bytes, size_t size), 0,
           seed_one(fd, bytes, size, real(fd, bytes, size), CALLER))
WRAP_INPUT(__read_chk, (int fd, void *bytes, size_t size, size_t capacity), 0,
           seed_one(fd, bytes, size, real(fd, bytes, size, capacity), CALLER))
WRAP_INPUT(pread, (int fd, void *bytes, size_t size, off_t at), 0,
           seed_one(fd, bytes, size, real(fd, bytes, size, at), CALLER))
WRAP_INPUT(pread64, (int fd, void *bytes, size_t size, off64_t at), 0,
           seed_one(fd, bytes, size, real(fd, bytes, size, at), CALLER))
WRAP_INPUT(readv, (int fd, const struct iovec *parts, int count), 0,
           random_devices_replace(fd, parts, count, real(fd, parts, count), CALLER))
WRAP_INPUT(recv, (int fd, void *bytes, size_t size, int flags), flags,
           jdwp_note_received(fd, bytes, real(fd, bytes, size, flags)))
WRAP_INPUT(__recv_chk, (int fd, void *bytes, size_t size, size_t capacity, int flags), flags,
           real(fd, bytes, size, capacity, flags))
WRAP_INPUT(recvfrom, (int fd, void *restrict bytes, size_t size, int flags,
                      __SOCKADDR_ARG from, socklen_t *restrict from_size), flags,
           real(fd, bytes, size, flags, from, from_size))
WRAP_INPUT(__recvfrom_chk, (int fd, void *bytes, size_t size, size_t capacity, int flags,
                            struct sockaddr *from, socklen_t *from_size), flags,
           real(fd, bytes, size, capacity, flags, from, from_size))
WRAP_INPUT(recvmsg, (int fd, struct msghdr *message, int flags), flags, real(fd, message, flags))

WRAP_OUTPUT(write, (int fd, const void *bytes, size_t size), 0, real(fd, bytes, size))
WRAP_OUTPUT(writev, (int fd, const struct iovec *parts, int count), 0, real(fd, parts, count))
WRAP_OUTPUT(send, (int fd, const void *bytes, size_t size, int flags), flags,
            (jdwp_note_sending(fd, bytes, size), real(fd, bytes, size, flags)))
WRAP_OUTPUT(sendto, (int fd, const void *bytes, size_t size, int flags, __CONST_SOCKADDR_ARG to,
                     socklen_t to_size), flags,
            real(fd, bytes, size, flags, to, to_size))
WRAP_OUTPUT(sendmsg, (int fd, const struct msghdr *message, int flags), flags,
            real(fd, message, flags))

WRAP(int, accept, (int fd, __SOCKADDR_ARG from, socklen_t *restrict size), 0, POLLIN,
     real(fd, from, size))
WRAP(int, accept4, (int fd, __SOCKADDR_ARG from, socklen_t *restrict size, int options),
     0, POLLIN, real(fd, from, size, options))
/* clang-format on */

EXPORT int close(int fd)
{
    FIND_REAL(close);

    sockets_forget(fd);
    jdwp_note_close(fd);
    interval_timer_remove((struct timer_name){TIMER_DESCRIPTOR, fd});
    return real(fd);
}
