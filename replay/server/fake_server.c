#include "replay/server/fake_server.h"

#include <errno.h>
#include <unistd.h>

#include "lib/net/socket.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"

enum { TRIES_FOR_PORTS_IN_A_ROW = 16, ACCEPTS_AT_ONCE = 64 };

static const int64_t ACCEPT_RETRY_US = 10 * MILLISECOND;

static bool add_listener(struct fake_server *server, struct endpoint endpoint, size_t port,
                         size_t route, struct error *error)
{
    struct listener listener = {.route = route};

    endpoint.port = (uint16_t)port;
    listener.fd = socket_listen(&endpoint, &listener.address, error);
    if (listener.fd >= 0)
        ARRAY_PUSH(&server->listeners, listener);
    return listener.fd >= 0;
}

static void close_listeners(struct fake_server *server, size_t first)
{
    while (server->listeners.count > first)
        close(server->listeners.items[--server->listeners.count].fd);
}

bool fake_server_listen(struct fake_server *server, const struct endpoint *endpoint, size_t routes,
                        struct error *error)
{
    const size_t first = server->listeners.count;
    size_t route = 0;

    for (int tries = endpoint->port == 0 ? TRIES_FOR_PORTS_IN_A_ROW : 1;
         tries > 0 && route < routes; tries--) {
        close_listeners(server, first);
        if (!add_listener(server, *endpoint, endpoint->port, 0, error))
            return false;
        const size_t port = address_port(&server->listeners.items[first].address);

        for (route = 1;
             route < routes && add_listener(server, *endpoint, port + route, route, error);)
            route++;
    }
    for (; route < routes; route++)
        if (!add_listener(server, *endpoint, 0, route, error))
            return false;
    return true;
}

static void place_client(struct fake_server *server, const struct listener *listener, int fd)
{
    for (size_t i = 0; i < server->sessions.count; i++)
        if ((listener->session == NULL || listener->session == server->sessions.items[i]) &&
            session_take_client(server->sessions.items[i], listener->route, fd))
            return;
    struct session *const session =
        server->start_session ? server->start_session(server->context, listener->route, fd) : NULL;

    if (session != NULL)
        ARRAY_PUSH(&server->sessions, session);
    else
        socket_reset(fd);
}

static void accept_clients(struct fake_server *server, const struct listener *listener)
{
    for (int i = 0; i < ACCEPTS_AT_ONCE; i++) {
        struct address peer;
        const int fd = socket_accept(listener->fd, &peer);

        if (fd < 0 && errno != EAGAIN)
            clock_sleep(ACCEPT_RETRY_US);
        if (fd < 0)
            return;
        place_client(server, listener, fd);
    }
}

void fake_server_turn(struct fake_server *server)
{
    const bool has_keyboard = server->console != NULL && server->sessions.count > 0;
    const size_t session_count = server->sessions.count;
    poll_list *const entries = &server->entries;
    int64_t wake_us = NEVER;

    entries->count = 0;
    for (size_t i = 0; i < session_count; i++) {
        wake_us = clock_earlier(wake_us, session_look(server->sessions.items[i]));
        session_add_poll_entries(server->sessions.items[i], entries);
    }
    for (size_t i = 0; i < server->listeners.count; i++)
        ARRAY_PUSH(entries, (struct pollfd){server->listeners.items[i].fd, POLLIN, 0});
    ARRAY_PUSH(entries, (struct pollfd){has_keyboard ? server->console->fd : -1, POLLIN, 0});
    interrupt_poll(entries->items, entries->count, wake_us);

    const struct pollfd *entry = entries->items;
    for (size_t i = 0; i < session_count; i++)
        entry += session_listen(server->sessions.items[i], entry);
    for (size_t i = 0; i < server->listeners.count; i++)
        if ((entry++)->revents != 0)
            accept_clients(server, &server->listeners.items[i]);
    if (has_keyboard && entry->revents != 0)
        console_read_keys(server->console);
    for (size_t i = 0; i < session_count && !interrupt_requested(); i++) {
        if (entry->revents != 0)
            server->sessions.items[i]->wake_us = 0;
        session_act(server->sessions.items[i]);
    }
}

void fake_server_remove(struct fake_server *server, const struct session *session)
{
    for (size_t i = server->sessions.count; i-- > 0;)
        if (server->sessions.items[i] == session)
            ARRAY_REMOVE(&server->sessions, i, 1);
}

void fake_server_free(struct fake_server *server)
{
    close_listeners(server, 0);
    free(server->listeners.items);
    free(server->sessions.items);
    free(server->entries.items);
}
