#include "replay/server/client.h"

#include <errno.h>
#include <unistd.h>

#include "lib/net/far_end.h"
#include "lib/net/socket.h"
#include "lib/util/clock.h"

enum { READ_SIZE = 16 << 10, READS_AT_ONCE = 64 };

static const int64_t TIME_TO_READ_THE_REST_US = 60 * SECOND;
static const int64_t TIME_TO_CLOSE_US = SECOND / 2;
static const int64_t LOOK_AGAIN_US = 500;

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
        buffer_append(&client->heard, rest);
        client->connection.bytes_after_close += (size_t)size - rest.size;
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
    client->close_by_us = clock_monotonic_us() + TIME_TO_READ_THE_REST_US;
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

/* A command that meets a closed socket is answered with a reset, and that discards data. */
int64_t client_close_when_read(struct client *client, bool with_reset)
{
    const int64_t now_us = clock_monotonic_us();

    if (!client->is_own_bot && now_us < client->close_by_us) {
        if (client_has_unread_bytes(client))
            return now_us + LOOK_AGAIN_US;
        client->close_by_us = clock_earlier(client->close_by_us, now_us + TIME_TO_CLOSE_US);
        if (!with_reset && !client->has_closed)
            return client->close_by_us;
    }
    client_close(client, with_reset);
    return 0;
}

void client_free(struct client *client)
{
    client_close(client, false);
    splitter_free(&client->commands);
    buffer_free(&client->heard);
    bot_connection_free(&client->connection);
}
