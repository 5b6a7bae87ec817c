/* Like the game, the arena looks at its sockets once a tick, and never waits for a bot. */
#include "examples/arena/sockets.h"

#include <errno.h>
#include <unistd.h>

#include "lib/net/socket.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* A client that leaves more than this unread is dropped. */
enum { LONGEST_BACKLOG = 16 << 20, READ_SIZE = 16384 };

#define CLOSE_TIMEOUT_US (2 * SECOND)
#define IDLE_TICK_US MILLISECOND

struct peer {
    int fd;
    struct game_connection *connection;
    struct buffer backlog;
};

struct sockets {
    struct game_server *game;
    int listeners[2]; /* by the kind of connection; -1 if it is not open */
    ARRAY(struct peer) peers;
};

static void accept_all(struct sockets *sockets, enum connection_kind kind)
{
    struct address address;

    for (int fd; sockets->listeners[kind] >= 0 &&
                 (fd = socket_accept(sockets->listeners[kind], &address)) >= 0;)
        ARRAY_PUSH(&sockets->peers,
                   (struct peer){fd, .connection = game_server_open(sockets->game, kind)});
}

/* This and the next return whether the peer is still there. */
static bool receive_commands(struct game_server *game, const struct peer *peer)
{
    char bytes[READ_SIZE];
    const ssize_t size = socket_receive(peer->fd, bytes, sizeof bytes);

    if (size <= 0)
        return size < 0 && errno == EAGAIN;
    socket_acknowledge(peer->fd);
    game_server_receive(game, peer->connection, (struct span){bytes, (size_t)size});
    return true;
}

/* Closing outright with commands unread would reset the connection and lose the last lines. */
static bool send_messages(struct peer *peer)
{
    struct buffer *const backlog = &peer->backlog;

    buffer_append(backlog, game_connection_take_output(peer->connection));
    const ssize_t size = backlog->size > 0 ? socket_send(peer->fd, buffer_span(backlog)) : 0;
    if (size < 0)
        return errno == EAGAIN && backlog->size <= LONGEST_BACKLOG;
    buffer_drop_front(backlog, (size_t)size);
    if (game_connection_is_closed(peer->connection) && backlog->size == 0)
        shutdown(peer->fd, SHUT_WR);
    return true;
}

static void drop_peer(struct sockets *sockets, size_t index)
{
    struct peer *const peer = &sockets->peers.items[index];

    close(peer->fd);
    buffer_free(&peer->backlog);
    game_server_close(sockets->game, peer->connection);
    ARRAY_REMOVE(&sockets->peers, index, 1);
}

static void receive_from_all(struct sockets *sockets)
{
    for (size_t i = 0; i < sockets->peers.count;) {
        if (receive_commands(sockets->game, &sockets->peers.items[i]))
            i++;
        else
            drop_peer(sockets, i);
    }
}

static void send_to_all(struct sockets *sockets)
{
    for (size_t i = sockets->peers.count; i-- > 0;)
        if (!send_messages(&sockets->peers.items[i]))
            drop_peer(sockets, i);
}

/* A late tick delays the rest: catching up would leave the bots no time to answer. */
static void play(struct sockets *sockets, double speed)
{
    struct game_server *const game = sockets->game;
    int64_t due_us = clock_monotonic_us();

    while (!game_server_is_over(game) && !interrupt_requested()) {
        accept_all(sockets, CONNECTION_BOT);
        accept_all(sockets, CONNECTION_CONTROL);
        receive_from_all(sockets);
        game_server_tick(game);
        send_to_all(sockets);
        due_us += game_server_is_waiting(game) ? IDLE_TICK_US
                                               : llround((double)game_server_tick_us(game) / speed);
        due_us = clock_later(due_us, clock_monotonic_us());
        interrupt_poll(NULL, 0, due_us);
    }
}

static void close_peers(struct sockets *sockets)
{
    const int64_t deadline_us = clock_monotonic_us() + CLOSE_TIMEOUT_US;

    while (sockets->peers.count > 0 && clock_monotonic_us() < deadline_us) {
        send_to_all(sockets);
        clock_sleep(IDLE_TICK_US);
        receive_from_all(sockets);
    }
    while (sockets->peers.count > 0)
        drop_peer(sockets, 0);
}

/* Announces neither port until both are open. */
static bool open_ports(struct sockets *sockets, const struct ports *ports, struct error *error)
{
    struct address bots;
    struct address control;

    sockets->listeners[CONNECTION_BOT] = socket_listen(&ports->bots, &bots, error);
    if (sockets->listeners[CONNECTION_BOT] < 0)
        return false;
    if (ports->has_control) {
        sockets->listeners[CONNECTION_CONTROL] = socket_listen(&ports->control, &control, error);
        if (sockets->listeners[CONNECTION_CONTROL] < 0)
            return false;
    }
    log_announce("listening on %s", address_format(&bots).text);
    if (ports->has_control)
        log_announce("listening on %s", address_format(&control).text);
    return true;
}

bool sockets_play(struct game_server *game, const struct ports *ports, double speed,
                  struct error *error)
{
    struct sockets sockets = {game, .listeners = {-1, -1}};

    interrupt_catch();
    const bool is_open = open_ports(&sockets, ports, error);
    if (is_open)
        play(&sockets, speed);
    for (size_t i = 0; i < COUNT_OF(sockets.listeners); i++)
        if (sockets.listeners[i] >= 0)
            close(sockets.listeners[i]);
    game_server_end(game);
    close_peers(&sockets);
    free(sockets.peers.items);
    return is_open;
}
