#include "lib/net/far_end.h"

#include "lib/net/socket.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/tcp.h>
#include <unistd.h>

struct diag_request {
    struct nlmsghdr header;
    struct inet_diag_req_v2 query;
};

struct diag_reply {
    struct nlmsghdr header;
    struct inet_diag_msg socket;
    char attributes[1024];
};

static void put_address(const struct address *address, __be16 *port, __be32 host[static 4])
{
    *port = htons(address_port(address));
    if (address->any.sa_family == AF_INET6)
        memcpy(host, &address->v6.sin6_addr, sizeof address->v6.sin6_addr);
    else
        host[0] = address->v4.sin_addr.s_addr;
}

static struct diag_request make_request(int fd)
{
    const struct address near = socket_local_address(fd);
    const struct address far = socket_peer_address(fd);
    struct diag_request request = {
        .header = {.nlmsg_len = sizeof request,
                   .nlmsg_type = SOCK_DIAG_BY_FAMILY,
                   .nlmsg_flags = NLM_F_REQUEST},
        .query = {.sdiag_family = (uint8_t)near.any.sa_family,
                  .sdiag_protocol = IPPROTO_TCP,
                  .idiag_ext = 1 << (INET_DIAG_INFO - 1),
                  .idiag_states = UINT32_MAX,
                  .id.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}},
    };

    put_address(&far, &request.query.id.idiag_sport, request.query.id.idiag_src);
    put_address(&near, &request.query.id.idiag_dport, request.query.id.idiag_dst);
    return request;
}

static bool find_tcp_info(struct span attributes, struct tcp_info *info)
{
    for (struct rtattr head; attributes.size >= sizeof head;) {
        memcpy(&head, attributes.data, sizeof head);
        if (head.rta_len < sizeof head || RTA_ALIGN(head.rta_len) > attributes.size)
            return false;
        if (head.rta_type == INET_DIAG_INFO) {
            const struct span value = span_head(
                span_skip(span_head(attributes, head.rta_len), sizeof head), sizeof *info);

            memcpy(info, value.data, value.size);
            return true;
        }
        attributes = span_skip(attributes, RTA_ALIGN(head.rta_len));
    }
    return false;
}

/* Kept open, because it is asked thousands of times a second. */
static int kernel_socket(void)
{
    static _Thread_local int fd = -1;
    static _Thread_local pid_t owner;

    /* Processes that shared one would take each other's replies. */
    if (fd < 0 || owner != getpid()) {
        fd = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);
        owner = getpid();
    }
    return fd;
}

bool far_end_look_up(int fd, struct far_end *far_end)
{
    const int kernel = kernel_socket();
    const size_t fixed_size = offsetof(struct diag_reply, attributes);
    const struct diag_request request = make_request(fd);
    struct tcp_info info = {0};
    struct diag_reply reply;

    if (send(kernel, &request, sizeof request, 0) < 0)
        return false;
    const ssize_t size = recv(kernel, &reply, sizeof reply, MSG_DONTWAIT);
    if (size < (ssize_t)fixed_size || reply.header.nlmsg_type != SOCK_DIAG_BY_FAMILY ||
        !find_tcp_info((struct span){reply.attributes, (size_t)size - fixed_size}, &info))
        return false;
    far_end->inode = reply.socket.idiag_inode;
    far_end->bytes_waiting = reply.socket.idiag_rqueue;
    far_end->bytes_read = info.tcpi_bytes_received - reply.socket.idiag_rqueue;
    return true;
}

bool far_end_is_held(int fd)
{
    struct far_end far_end;

    return far_end_look_up(fd, &far_end) && far_end.inode != 0;
}
