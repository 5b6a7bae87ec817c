/* Like the game, the server looks at its sockets once a tick, and never waits for a bot. */
#include "examples/arena/server.h"

#include <errno.h>
#include <unistd.h>

#include "examples/arena/bot_port.h"
#include "lib/net/socket.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* A bot that leaves more than this unread is dropped. */
enum { LONGEST_BACKLOG = 16 << 20, READ_SIZE = 16384 };

#define CLOSE_TIMEOUT_US (2 * SECOND)
#define IDLE_TICK_US MILLISECOND

struct client {
    int fd;
    struct player *player;
};

struct server {
    struct world *world;
    int listener;
    ARRAY(struct client) clients;
};

static void accept_clients(struct server *server)
{
    struct address peer;

    for (int fd; (fd = socket_accept(server->listener, &peer)) >= 0;) {
        struct player *const player = bot_port_accept(server->world);

        if (player != NULL) {
            ARRAY_PUSH(&server->clients, (struct client){fd, player});
        } else {
            socket_send(fd, SPAN("HELLO_BOT {ServerFull True}\r\n"));
            close(fd);
        }
    }
}

/* This and the next return whether the client is still there. */
static bool receive_commands(struct world *world, const struct client *client)
{
    char bytes[READ_SIZE];
    const ssize_t size = socket_receive(client->fd, bytes, sizeof bytes);

    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    socket_acknowledge(client->fd);
    bot_port_receive(world, client->player, (struct span){bytes, (size_t)size});
    return true;
}

/* Closing outright with commands unread would reset the connection and lose the last lines. */
static bool send_messages(const struct client *client)
{
    struct buffer *const outbox = &client->player->client.outbox;
    const ssize_t size = outbox->size > 0 ? socket_send(client->fd, buffer_span(outbox)) : 0;

    if (size < 0)
        return errno == EAGAIN && outbox->size <= LONGEST_BACKLOG;
    buffer_drop_front(outbox, (size_t)size);
    if (client->player->client.stage == STAGE_CLOSING && outbox->size == 0)
        shutdown(client->fd, SHUT_WR);
    return true;
}

static void drop_client(struct server *server, size_t index)
{
    close(server->clients.items[index].fd);
    bot_port_release(server->world, server->clients.items[index].player);
    ARRAY_REMOVE(&server->clients, index, 1);
}

static void receive_from_all(struct server *server)
{
    for (size_t i = 0; i < server->clients.count;) {
        if (receive_commands(server->world, &server->clients.items[i]))
            i++;
        else
            drop_client(server, i);
    }
}

static void send_to_all(struct server *server)
{
    for (size_t i = server->clients.count; i-- > 0;)
        if (!send_messages(&server->clients.items[i]))
            drop_client(server, i);
}

/* A late tick delays the rest: catching up would leave the bots no time to answer. */
static void play(struct server *server, struct match *match, int64_t tick_us)
{
    int64_t due_us = clock_monotonic_us();

    while (!match_is_over(match) && !interrupt_requested()) {
        accept_clients(server);
        receive_from_all(server);
        match_tick(match);
        send_to_all(server);
        due_us += match->world.tick > 0 ? tick_us : IDLE_TICK_US;
        due_us = clock_later(due_us, clock_monotonic_us());
        interrupt_poll(NULL, 0, due_us);
    }
}

static void close_clients(struct server *server)
{
    const int64_t deadline_us = clock_monotonic_us() + CLOSE_TIMEOUT_US;

    while (server->clients.count > 0 && clock_monotonic_us() < deadline_us) {
        send_to_all(server);
        clock_sleep(IDLE_TICK_US);
        receive_from_all(server);
    }
    while (server->clients.count > 0)
        drop_client(server, 0);
}

bool server_run(struct match *match, const struct endpoint *endpoint, int64_t tick_us,
                struct error *error)
{
    struct address bound;
    struct server server = {&match->world, .listener = socket_listen(endpoint, &bound, error)};

    if (server.listener < 0)
        return false;
    interrupt_catch();
    log_announce("listening on %s", address_format(&bound).text);
    play(&server, match, tick_us);
    close(server.listener);
    match_finish(match);
    close_clients(&server);
    free(server.clients.items);
    return true;
}
