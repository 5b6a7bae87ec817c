/* Like the game, the server looks at its sockets once a tick, and never waits for a bot. */
#include "examples/arena/server.h"

#include <errno.h>
#include <unistd.h>

#include "examples/arena/bot_port.h"
#include "examples/arena/control_port.h"
#include "lib/net/socket.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* A client that leaves more than this unread is dropped. */
enum { LONGEST_BACKLOG = 16 << 20, READ_SIZE = 16384 };

#define CLOSE_TIMEOUT_US (2 * SECOND)
#define IDLE_TICK_US MILLISECOND

/* A socket, and the player or else the control connection that is behind it. */
struct peer {
    int fd;
    struct client *client;
    struct player *player;
    struct control *control;
};

struct server {
    struct world *world;
    int bot_listener;
    int control_listener; /* or -1 */
    ARRAY(struct peer) peers;
};

static void accept_bots(struct server *server)
{
    struct address address;

    for (int fd; (fd = socket_accept(server->bot_listener, &address)) >= 0;) {
        struct player *const player = bot_port_accept(server->world);

        if (player != NULL) {
            ARRAY_PUSH(&server->peers, (struct peer){fd, &player->client, .player = player});
        } else {
            socket_send(fd, SPAN("HELLO_BOT {ServerFull True}\r\n"));
            close(fd);
        }
    }
}

static void accept_controls(struct server *server)
{
    struct address address;

    for (int fd; (fd = socket_accept(server->control_listener, &address)) >= 0;) {
        struct control *const control = control_port_accept(server->world);

        if (control != NULL)
            ARRAY_PUSH(&server->peers, (struct peer){fd, &control->client, .control = control});
        else
            close(fd);
    }
}

/* This and the next return whether the peer is still there. */
static bool receive_commands(struct world *world, const struct peer *peer)
{
    char bytes[READ_SIZE];
    const ssize_t size = socket_receive(peer->fd, bytes, sizeof bytes);

    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    socket_acknowledge(peer->fd);
    if (peer->player != NULL)
        bot_port_receive(world, peer->player, (struct span){bytes, (size_t)size});
    else
        control_port_receive(world, peer->control, (struct span){bytes, (size_t)size});
    return true;
}

/* Closing outright with commands unread would reset the connection and lose the last lines. */
static bool send_messages(const struct peer *peer)
{
    struct buffer *const outbox = &peer->client->outbox;
    const ssize_t size = outbox->size > 0 ? socket_send(peer->fd, buffer_span(outbox)) : 0;

    if (size < 0)
        return errno == EAGAIN && outbox->size <= LONGEST_BACKLOG;
    buffer_drop_front(outbox, (size_t)size);
    if (peer->client->stage == STAGE_CLOSING && outbox->size == 0)
        shutdown(peer->fd, SHUT_WR);
    return true;
}

static void drop_peer(struct server *server, size_t index)
{
    const struct peer *const peer = &server->peers.items[index];

    close(peer->fd);
    if (peer->player != NULL)
        bot_port_release(server->world, peer->player);
    else
        control_port_release(peer->control);
    ARRAY_REMOVE(&server->peers, index, 1);
}

static void receive_from_all(struct server *server)
{
    for (size_t i = 0; i < server->peers.count;) {
        if (receive_commands(server->world, &server->peers.items[i]))
            i++;
        else
            drop_peer(server, i);
    }
}

static void send_to_all(struct server *server)
{
    for (size_t i = server->peers.count; i-- > 0;)
        if (!send_messages(&server->peers.items[i]))
            drop_peer(server, i);
}

/* A late tick delays the rest: catching up would leave the bots no time to answer. */
static void play(struct server *server, struct match *match, int64_t tick_us)
{
    int64_t due_us = clock_monotonic_us();

    while (!match_is_over(match) && !interrupt_requested()) {
        accept_bots(server);
        if (server->control_listener >= 0)
            accept_controls(server);
        receive_from_all(server);
        match_tick(match);
        send_to_all(server);
        due_us += match->world.tick > 0 ? llround((double)tick_us / match->world.game_speed)
                                        : IDLE_TICK_US;
        due_us = clock_later(due_us, clock_monotonic_us());
        interrupt_poll(NULL, 0, due_us);
    }
}

static void close_peers(struct server *server)
{
    const int64_t deadline_us = clock_monotonic_us() + CLOSE_TIMEOUT_US;

    while (server->peers.count > 0 && clock_monotonic_us() < deadline_us) {
        send_to_all(server);
        clock_sleep(IDLE_TICK_US);
        receive_from_all(server);
    }
    while (server->peers.count > 0)
        drop_peer(server, 0);
}

/* Announces neither port until both are open. */
static bool open_ports(struct server *server, const struct ports *ports, struct error *error)
{
    struct address bots;
    struct address control;

    server->bot_listener = socket_listen(&ports->bots, &bots, error);
    if (server->bot_listener < 0)
        return false;
    if (ports->has_control) {
        server->control_listener = socket_listen(&ports->control, &control, error);
        if (server->control_listener < 0) {
            close(server->bot_listener);
            return false;
        }
    }
    log_announce("listening on %s", address_format(&bots).text);
    if (ports->has_control)
        log_announce("listening on %s", address_format(&control).text);
    return true;
}

bool server_run(struct match *match, const struct ports *ports, int64_t tick_us,
                struct error *error)
{
    struct server server = {&match->world, .control_listener = -1};

    interrupt_catch();
    if (!open_ports(&server, ports, error))
        return false;
    play(&server, match, tick_us);
    close(server.bot_listener);
    if (server.control_listener >= 0)
        close(server.control_listener);
    match_finish(match);
    close_peers(&server);
    free(server.peers.items);
    return true;
}
