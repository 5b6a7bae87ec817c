/*
 * How a program that was started with the variables of `gbtape env` puts itself in gbtape's charge.
 * Those variables are pasted once and kept, so they must never change. gbtape renews the library
 * each time that it waits.
 *
 * The program connects to the socket beside its library, and sends its standard output and error.
 * It gets back two pipes to use in their place, and a file of strings that each end with a NUL:
 * "1" to switch address randomisation off or else "0", the two paths of a `view_entrance`,
 * NAME=VALUE for each variable to set, an empty one, and the words to start itself again with. Each
 * side talks only to its own user.
 */
#ifndef GBTAPE_PRELOAD_ATTACH_PROTOCOL_H
#define GBTAPE_PRELOAD_ATTACH_PROTOCOL_H

#include <stdbool.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define ATTACH_LIBRARY "attach.so"
#define ATTACH_SOCKET "attach.socket"

enum { ATTACH_REQUEST_FDS = 2, ATTACH_REPLY_FDS = 3 };

union attach_control {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(ATTACH_REPLY_FDS * sizeof(int))];
};

/* 0 if it is another user's, or out of sight. */
static inline pid_t attach_peer(int fd)
{
    struct ucred peer;

    return getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 &&
                   peer.uid == geteuid()
               ? peer.pid
               : 0;
}

static inline bool attach_send(int fd, const int *fds, size_t count)
{
    union attach_control control = {.header = {.cmsg_len = CMSG_LEN(count * sizeof(int)),
                                               .cmsg_level = SOL_SOCKET,
                                               .cmsg_type = SCM_RIGHTS}};
    const struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                                   .msg_iovlen = 1,
                                   .msg_control = &control,
                                   .msg_controllen = CMSG_SPACE(count * sizeof(int))};

    memcpy(control.bytes + CMSG_LEN(0), fds, count * sizeof(int));
    return sendmsg(fd, &message, MSG_NOSIGNAL) == 1;
}

static inline bool attach_receive(int fd, int *fds, size_t count)
{
    union attach_control control = {0};
    struct msghdr message = {.msg_iov = &(struct iovec){&(char){0}, 1},
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control};

    if (recvmsg(fd, &message, MSG_CMSG_CLOEXEC) != 1 || control.header.cmsg_type != SCM_RIGHTS ||
        control.header.cmsg_len != CMSG_LEN(count * sizeof(int)))
        return false;
    memcpy(fds, control.bytes + CMSG_LEN(0), count * sizeof(int));
    return true;
}

#endif
