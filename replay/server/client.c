#include "replay/server/client.h"

#include <errno.h>
#include <unistd.h>

#include "lib/net/far_end.h"
#include "lib/net/socket.h"

enum { READ_SIZE = 16 << 10, READS_AT_ONCE = 64 };

struct pollfd client_poll_entry(const struct client *client)
{
    return (struct pollfd){
        .fd = client->is_gone ? -1 : client->connection.fd,
        .events = (short)((client->has_closed ? 0 : POLLIN) | (client->is_full ? POLLOUT : 0)),
    };
}

void client_listen(struct client *client, short events)
{
    const int fd = client->connection.fd;
    char bytes[READ_SIZE];

    client->commands.side = SIDE_CLIENT;
    for (int reads = 0; reads < READS_AT_ONCE; reads++) {
        const ssize_t size = socket_receive(fd, bytes, sizeof bytes);

        if (size == 0) {
            client->has_closed = true;
            client->is_gone |= client->is_own_bot && !far_end_is_held(fd);
        }
        if (size < 0 && errno != EAGAIN)
            client->has_closed = client->is_gone = true;
        if (size <= 0)
            break;
        socket_acknowledge(fd);
        struct span rest = {bytes, client->is_hung_up_on ? 0 : (size_t)size};
        traffic_summary_heard(&client->connection.traffic, rest);
        for (struct span command; splitter_next(&client->commands, &rest, &command);)
            client->hear(client->context, command);
    }
    client->is_full &= !(events & POLLOUT);
    client->is_gone |= (events & (POLLERR | POLLHUP)) != 0;
}

size_t client_send(struct client *client, struct span bytes)
{
    const ssize_t size = socket_send(client->connection.fd, bytes);
    const size_t sent = size > 0 ? (size_t)size : 0;

    if (size < 0 && errno != EAGAIN)
        client_listen(client, POLLERR);
    traffic_summary_sent(&client->connection.traffic, span_head(bytes, sent));
    client->is_full = sent < bytes.size;
    return sent;
}

/* Of a client on another machine, all we can know is what its kernel has acknowledged. */
bool client_has_unread_bytes(const struct client *client)
{
    struct far_end far_end;

    if (far_end_look_up(client->connection.fd, &far_end))
        return far_end.inode != 0 && far_end.bytes_read < client->connection.traffic.bytes_sent;
    return socket_unacknowledged(client->connection.fd) > 0;
}

void client_hang_up(struct client *client, bool with_reset)
{
    client->is_hung_up_on = true;
    if (!with_reset)
        shutdown(client->connection.fd, SHUT_WR);
}

void client_close(struct client *client, bool with_reset)
{
    if (client->connection.fd < 0)
        return;
    /* Closing with commands unread would be a reset. */
    client->is_hung_up_on = true;
    client_listen(client, 0);
    if (with_reset)
        socket_reset(client->connection.fd);
    else
        close(client->connection.fd);
    client->connection.fd = -1;
}

void client_free(struct client *client)
{
    client_close(client, false);
    splitter_free(&client->commands);
    bot_connection_free(&client->connection);
}
