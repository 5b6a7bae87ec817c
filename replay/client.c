#include "replay/client.h"

#include <errno.h>
#include <unistd.h>

#include "lib/net/far_end.h"
#include "lib/net/socket.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"

enum { READ_SIZE = 16 << 10, READS_AT_ONCE = 64 };

static const int64_t LOOK_AGAIN_US = 200;
static const int64_t LONGEST_LOOK_AGAIN_US = 20 * MILLISECOND;
static const int64_t PATIENCE_AT_CLOSE_US = 60 * SECOND;
static const int64_t TIME_TO_CLOSE_US = SECOND / 2;

static void note_end_of_stream(struct client *client)
{
    client->has_closed = true;
    client->is_gone |= client->bot != NULL && !far_end_is_held(client->fd);
}

void client_listen(struct client *client)
{
    char bytes[READ_SIZE];

    client->commands.side = SIDE_CLIENT;
    for (int reads = 0; reads < READS_AT_ONCE; reads++) {
        const ssize_t size = socket_receive(client->fd, bytes, sizeof bytes);

        if (size == 0)
            note_end_of_stream(client);
        if (size < 0 && errno != EAGAIN)
            client->has_closed = client->is_gone = true;
        if (size <= 0)
            break;
        socket_acknowledge(client->fd);
        struct span rest = {bytes, (size_t)size};
        dialogue_heard(&client->dialogue, rest);
        for (struct span command; splitter_next(&client->commands, &rest, &command);)
            client->hear(client->context, command);
    }
    client->is_gone |= client->bot != NULL && bot_has_ended(client->bot);
}

static bool wait_for(struct client *client, short events, int keyboard_fd, int64_t deadline_us)
{
    struct pollfd fds[] = {
        {client->fd, (short)(events | (client->has_closed ? 0 : POLLIN)), 0},
        {client->bot ? bot_end_fd(client->bot) : -1, POLLIN, 0},
        {keyboard_fd, POLLIN, 0},
    };

    interrupt_poll(fds, COUNT_OF(fds), deadline_us);
    if (fds[0].revents != 0 || fds[1].revents != 0)
        client_listen(client);
    client->is_gone |= (fds[0].revents & (POLLERR | POLLHUP)) != 0;
    return fds[2].revents != 0;
}

bool client_wait(struct client *client, int64_t deadline_us)
{
    return wait_for(client, 0, client->keyboard_fd, deadline_us);
}

static int64_t deadline_in(int64_t timeout_us)
{
    return timeout_us == NEVER ? NEVER : clock_monotonic_us() + timeout_us;
}

bool client_send(struct client *client, struct span bytes, int64_t timeout_us)
{
    int64_t deadline_us = deadline_in(timeout_us);

    while (bytes.size > 0 && !client->is_gone && !interrupt_requested()) {
        const ssize_t size = socket_send(client->fd, bytes);

        if (size > 0) {
            dialogue_sent(&client->dialogue, span_head(bytes, (size_t)size));
            bytes = span_skip(bytes, (size_t)size);
            deadline_us = deadline_in(timeout_us);
        } else if (errno != EAGAIN) {
            client_listen(client);
            client->is_gone = true;
        } else if (clock_monotonic_us() < deadline_us) {
            wait_for(client, POLLOUT, -1, deadline_us);
        } else {
            break;
        }
    }
    return bytes.size == 0;
}

/* Of a client on another machine, all we can know is what its kernel has acknowledged. */
static bool has_unread_bytes(const struct client *client)
{
    struct far_end far_end;

    if (far_end_look_up(client->fd, &far_end))
        return far_end.inode != 0 && far_end.bytes_read < client->dialogue.bytes_sent;
    return socket_unacknowledged(client->fd) > 0;
}

void client_await_reading(struct client *client, int64_t patience_us)
{
    const int64_t deadline_us = deadline_in(patience_us);

    for (int64_t pause_us = LOOK_AGAIN_US;
         !client->is_gone && !interrupt_requested() && has_unread_bytes(client) &&
         clock_monotonic_us() < deadline_us;
         pause_us = clock_earlier(pause_us * 2, LONGEST_LOOK_AGAIN_US))
        wait_for(client, 0, -1, clock_earlier(deadline_in(pause_us), deadline_us));
}

static void hear_nothing(void *context, struct span command)
{
    (void)context, (void)command;
}

void client_hang_up(struct client *client, bool with_reset)
{
    client->hear = hear_nothing;
    if (!with_reset)
        shutdown(client->fd, SHUT_WR);
    /* A command that meets a closed socket is answered with a reset, and that discards data. */
    if (client->bot == NULL) {
        client_await_reading(client, PATIENCE_AT_CLOSE_US);
        const int64_t deadline_us = deadline_in(with_reset ? 0 : TIME_TO_CLOSE_US);
        while (!client->has_closed && !client->is_gone && !interrupt_requested() &&
               clock_monotonic_us() < deadline_us)
            wait_for(client, 0, -1, deadline_us);
    }
    client_listen(client);
    if (with_reset)
        socket_reset(client->fd);
    else
        close(client->fd);
    splitter_free(&client->commands);
}
