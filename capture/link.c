#include "capture/link.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "lib/net/far_end.h"
#include "lib/net/socket.h"
#include "lib/util/alloc.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { READ_SIZE = 64 << 10, HEAVY_READ_SIZE = 16 << 10, READS_AT_ONCE = 64 };

/* A reset discards what is unsent, so it waits for the last words to arrive. */
static const int64_t LONGEST_LINGER_US = 10 * SECOND;
static const int64_t RETRY_US = MILLISECOND;

struct half {
    struct link *link;
    enum side side;
    int fd;
    uint32_t interest;
    struct buffer unsent; /* read from this socket; the other has not taken it yet */
    bool is_paused;       /* until the recorder has caught up */
    bool has_spoken;
    bool has_ended; /* nothing more can be read */
    int failure;    /* the errno value with which the socket broke, or 0 */
};

struct link {
    struct link_context *context;
    const struct route *route;
    enum { LINK_CONNECTING, LINK_REFUSED, LINK_RELAYING, LINK_LINGERING, LINK_CLOSED } state;
    struct half halves[SIDE_COUNT];
    size_t addresses_tried;
    struct recording *recording;
    struct bot_connection *bot_connection; /* if the client is the bot that gbtape started */
    int64_t start_us;
    int64_t wake_us;
    int64_t linger_until_us;
    bool is_held;        /* the server's next read waits for its turn with the bot */
    bool has_bytes_left; /* the last read that the bot was given took only a part */
    const char *ended_by;
    const char *ending;
};

static struct half *other_half(const struct half *half)
{
    return &half->link->halves[side_opposite(half->side)];
}

static void record(struct half *half, enum record_kind kind, struct span bytes, int64_t time_us)
{
    const struct record entry = {
        .time_us = time_us, .side = half->side, .kind = kind, .bytes = bytes};

    recorder_append(half->link->context->recorder, half->link->recording, &entry);
}

/* The first side to end the connection is the one that gets the credit. */
static void note_ending(struct link *link, const char *ended_by, const char *ending)
{
    if (link->ending != NULL)
        return;
    link->ended_by = ended_by;
    link->ending = ending;
}

int64_t link_held_since_us(const struct link *link)
{
    return link->bot_connection->read_waits_since_us;
}

static void hold(struct link *link)
{
    size_t place = link->context->held.count;

    link->is_held = true;
    if (!link->has_bytes_left)
        link->bot_connection->read_waits_since_us = clock_monotonic_us();
    while (place > 0 &&
           link_held_since_us(link->context->held.items[place - 1]) > link_held_since_us(link))
        place--;
    ARRAY_INSERT(&link->context->held, place, link);
}

static void release(struct link *link)
{
    for (size_t i = 0; link->is_held; i++) {
        link->is_held = link->context->held.items[i] != link;
        if (!link->is_held)
            ARRAY_REMOVE(&link->context->held, i, 1);
    }
}

static void tell_run_of_close(struct link *link, enum side side)
{
    if (link->bot_connection != NULL)
        live_run_note_close(link->context->run, link->bot_connection, side, link->ending);
}

static void close_link(struct link *link, bool with_reset)
{
    release(link);
    tell_run_of_close(link, link->halves[SIDE_CLIENT].has_ended ? SIDE_CLIENT : SIDE_SERVER);
    for (size_t side = 0; side < SIDE_COUNT; side++) {
        if (link->halves[side].fd >= 0 && with_reset)
            socket_reset(link->halves[side].fd);
        else if (link->halves[side].fd >= 0)
            close(link->halves[side].fd);
    }
    recorder_end(link->context->recorder, link->recording, link->ended_by, link->ending);
    if (link->bot_connection != NULL)
        link->bot_connection->fd = -1;
    link->state = LINK_CLOSED;
    link->context->closed_links++;
}

static void wake_at(struct link *link, int64_t time_us)
{
    link->wake_us = clock_earlier(link->wake_us, time_us);
    link->context->wake_us = clock_earlier(link->context->wake_us, time_us);
}

/* A replay hears what the bot says until it is told of the end, so the tape must have that too. */
static bool is_yet_to_learn_of_break(const struct half *half)
{
    return half->link->bot_connection != NULL && half->side == SIDE_CLIENT &&
           !other_half(half)->has_ended;
}

static bool can_read(const struct half *half)
{
    return half->link->state == LINK_RELAYING && !half->has_ended && !half->is_paused &&
           half->unsent.size == 0 &&
           (other_half(half)->failure == 0 || is_yet_to_learn_of_break(half)) &&
           !(half->side == SIDE_SERVER && half->link->is_held);
}

static void watch(struct half *half, int operation)
{
    const bool is_connecting = half->link->state == LINK_CONNECTING && half->side == SIDE_SERVER;
    uint32_t interest = can_read(half) ? EPOLLIN : 0;

    if (is_connecting || other_half(half)->unsent.size > 0)
        interest |= EPOLLOUT;
    /* Errors and hang-ups are always reported. This way it is once, and not in a loop. */
    if (interest == 0)
        interest = EPOLLET;
    if (operation == EPOLL_CTL_ADD || interest != half->interest)
        epoll_ctl(half->link->context->epoll_fd, operation, half->fd,
                  &(struct epoll_event){.events = interest, .data.ptr = half});
    half->interest = interest;
}

/* Nothing more can be sent to it, but what it sent before it broke is still read. */
static void break_half(struct half *half, int cause)
{
    if (half->failure == 0)
        half->failure = cause;
    buffer_free(&other_half(half)->unsent);
}

/* Returns how much of it the socket took. */
static size_t send_to(struct half *half, struct span bytes)
{
    const ssize_t size = socket_send(half->fd, bytes);

    if (size < 0 && errno != EAGAIN) {
        break_half(half, errno);
        return bytes.size;
    }
    return size > 0 ? (size_t)size : 0;
}

static void send_unsent(struct half *to)
{
    struct buffer *const unsent = &other_half(to)->unsent;
    const size_t size = send_to(to, buffer_span(unsent));

    if (size >= unsent->size)
        buffer_free(unsent);
    else
        buffer_drop_front(unsent, size);
}

/* EPIPE is how Linux reports a reset that came after an orderly close. */
static bool was_reset(const struct half *half)
{
    return half->failure != 0 && half->failure != EPIPE;
}

static void end_half(struct half *half, int64_t now_us)
{
    half->has_ended = true;
    note_ending(half->link, side_name(half->side), was_reset(half) ? ENDING_RESET : ENDING_CLOSE);
    /* A bot that only stops sending still plays. */
    if (half->link->bot_connection != NULL &&
        (half->side == SIDE_SERVER || !far_end_is_held(half->fd)))
        tell_run_of_close(half->link, half->side);
    if (!was_reset(half))
        shutdown(other_half(half)->fd, SHUT_WR);
    record(half, was_reset(half) ? RECORD_RESET : RECORD_CLOSE, SPAN(""), now_us);
}

static void pause_if_recorder_is_behind(struct half *half, int64_t now_us)
{
    half->is_paused = recorder_is_behind(half->link->context->recorder);
    if (half->is_paused)
        wake_at(half->link, now_us + RETRY_US);
}

static char read_bytes[READ_SIZE];

/* A time of 0 stands for the moment of reading. Returns whether it read anything. */
static bool relay_one_read(struct half *half, size_t wanted, int64_t time_us)
{
    struct bot_connection *const bot_connection = half->link->bot_connection;
    const ssize_t size = socket_receive(half->fd, read_bytes, wanted);

    if (size < 0 && errno == EAGAIN)
        return false;
    if (size < 0)
        break_half(half, errno);
    const int64_t now_us = time_us != 0 ? time_us : clock_monotonic_us();
    if (size <= 0) {
        end_half(half, now_us);
        return false;
    }
    const struct span read = {read_bytes, (size_t)size};
    if (bot_connection != NULL && half->side == SIDE_CLIENT) {
        traffic_summary_heard(&bot_connection->traffic, read);
        supervisor_note_commands(live_run_supervisor(half->link->context->run), bot_connection);
    } else if (bot_connection != NULL && !bot_connection->is_closed_by_bot) {
        traffic_summary_sent(&bot_connection->traffic, read);
    }
    buffer_append(&half->unsent, span_skip(read, send_to(other_half(half), read)));
    socket_acknowledge(half->fd);
    half->has_spoken = true;
    record(half, RECORD_DATA, read, now_us);
    if (read.size >= HEAVY_READ_SIZE)
        pause_if_recorder_is_behind(half, now_us);
    return true;
}

static void linger(struct link *link, const struct half *broken)
{
    const int64_t now_us = clock_monotonic_us();
    const struct half *const survivor = other_half(broken);

    if (link->state != LINK_LINGERING)
        link->linger_until_us = now_us + LONGEST_LINGER_US;
    link->state = LINK_LINGERING;
    if (survivor->failure != 0 || socket_unacknowledged(survivor->fd) == 0 ||
        now_us >= link->linger_until_us)
        close_link(link, was_reset(broken));
    else
        wake_at(link, now_us + RETRY_US);
}

/* After anything has happened: closes the link if it is done, or else says what it waits for. */
static void settle(struct link *link)
{
    struct half *const server = &link->halves[SIDE_SERVER];
    struct half *const client = &link->halves[SIDE_CLIENT];
    struct half *const broken = server->failure != 0 ? server : client;

    if (link->state == LINK_CLOSED)
        return;
    if (server->failure != 0 && client->failure != 0 && !server->has_ended)
        end_half(server, clock_monotonic_us());
    if (broken->failure != 0 && broken->has_ended)
        linger(link, broken);
    else if (server->has_ended && client->has_ended)
        close_link(link, false);
    if (link->state == LINK_CLOSED)
        return;
    watch(server, EPOLL_CTL_MOD);
    watch(client, EPOLL_CTL_MOD);
}

static void refuse(struct link *link, int64_t time_us)
{
    record(&link->halves[SIDE_SERVER], RECORD_RESET, SPAN(""), time_us);
    note_ending(link, side_name(SIDE_SERVER), ENDING_REFUSED);
    close_link(link, true);
}

/* Tries the server's next address. `cause` is why the last one failed. */
static void connect_next(struct link *link, int cause)
{
    const struct address_list *const addresses = &link->route->server_addresses;
    struct half *const server = &link->halves[SIDE_SERVER];

    while (link->addresses_tried < addresses->count) {
        server->fd = socket_start_connect(&addresses->items[link->addresses_tried++]);
        if (server->fd >= 0) {
            watch(server, EPOLL_CTL_ADD);
            return;
        }
        cause = errno;
    }
    log_warning("cannot reach the server at %s: %s", address_format(&addresses->items[0]).text,
                strerror(cause));
    link->state = LINK_REFUSED;
    if (link->bot_connection != NULL)
        hold(link);
    else
        refuse(link, clock_monotonic_us());
}

static void finish_connecting(struct half *server, uint32_t events)
{
    const int cause = events & EPOLLERR ? socket_take_error(server->fd) : 0;

    /* A server that accepts and resets at once was reached, and may have said something. */
    if (cause == 0 || cause == ECONNRESET || cause == EPIPE) {
        server->link->state = LINK_RELAYING;
        server->failure = cause;
        socket_keep_alive(server->fd);
        return;
    }
    close(server->fd);
    server->fd = -1;
    connect_next(server->link, cause);
}

void link_handle(struct half *half, uint32_t events)
{
    struct link *const link = half->link;

    if (link->state == LINK_CLOSED)
        return;
    if (link->state == LINK_CONNECTING && half->side == SIDE_SERVER) {
        finish_connecting(half, events);
    } else if (link->state == LINK_CONNECTING || link->state == LINK_REFUSED) {
        break_half(half, ECONNRESET);
        end_half(half, clock_monotonic_us());
        close_link(link, true);
    } else {
        if (events & EPOLLERR)
            break_half(half, socket_take_error(half->fd));
        if (other_half(half)->unsent.size > 0 && (events & ~(uint32_t)EPOLLIN))
            send_unsent(half);
        if (can_read(half) && link->bot_connection != NULL && half->side == SIDE_SERVER)
            hold(link);
        else if (can_read(half))
            relay_one_read(half, READ_SIZE, 0);
    }
    settle(link);
}

void link_hear_bot(struct link *link)
{
    struct half *const client = &link->halves[SIDE_CLIENT];

    for (int reads = 0;
         reads < READS_AT_ONCE && can_read(client) && relay_one_read(client, READ_SIZE, 0); reads++)
        continue;
}

int64_t link_deliver(struct link *link, int64_t time_us)
{
    struct supervisor *const supervisor = live_run_supervisor(link->context->run);
    struct half *const server = &link->halves[SIDE_SERVER];
    int waiting = 0;
    int64_t not_before_us = 0;
    size_t wanted = READ_SIZE;

    /* Peeking at nothing would take the error that tells of a reset. */
    ioctl(server->fd, FIONREAD, &waiting);
    const ssize_t size = waiting > 0 ? recv(server->fd, read_bytes, READ_SIZE, MSG_PEEK) : 0;
    if (size > 0)
        wanted = supervisor_read_size(supervisor, link->bot_connection,
                                      (struct span){read_bytes, (size_t)size}, &not_before_us);
    if (time_us < not_before_us)
        return not_before_us;
    release(link);
    link->has_bytes_left = (size_t)waiting > wanted;
    if (!link->bot_connection->is_closed_by_bot)
        supervisor_note_delivery(supervisor, link->bot_connection, time_us);
    if (link->state == LINK_REFUSED)
        refuse(link, time_us);
    else if (can_read(server))
        relay_one_read(server, wanted, time_us);
    settle(link);
    return 0;
}

void link_wake(struct link *link, int64_t now_us)
{
    if (link->state == LINK_CLOSED)
        return;
    if (link->wake_us > now_us) {
        wake_at(link, link->wake_us);
        return;
    }
    link->wake_us = NEVER;
    for (size_t side = 0; side < SIDE_COUNT; side++)
        if (link->halves[side].is_paused)
            pause_if_recorder_is_behind(&link->halves[side], now_us);
    settle(link);
}

struct link *link_open(struct link_context *context, const struct route *route, int client_fd,
                       const struct address *client)
{
    struct link *const link = xmalloc(sizeof *link);

    *link = (struct link){
        .context = context,
        .route = route,
        .halves = {{.link = link, .side = SIDE_SERVER, .fd = -1},
                   {.link = link, .side = SIDE_CLIENT, .fd = client_fd}},
        .start_us = clock_monotonic_us(),
        .wake_us = NEVER,
    };
    struct connection connection = route_describe_connection(route, client_fd, client);
    connection.start_us = link->start_us;
    if (context->run != NULL)
        link->bot_connection = live_run_claim(context->run, route, client_fd, &connection);
    link->recording = recorder_begin(context->recorder, &connection);
    socket_keep_alive(client_fd);
    watch(&link->halves[SIDE_CLIENT], EPOLL_CTL_ADD);
    connect_next(link, 0);
    return link;
}

int64_t link_silent_since_us(const struct link *link)
{
    return link->state == LINK_CLOSED || link->halves[SIDE_CLIENT].has_spoken ? NEVER
                                                                              : link->start_us;
}

void link_stop(struct link *link)
{
    if (link->state == LINK_CLOSED)
        return;
    note_ending(link, ENDED_BY_GBTAPE, ENDING_STOPPED);
    close_link(link, false);
}

bool link_is_closed(const struct link *link)
{
    return link->state == LINK_CLOSED;
}

void link_free(struct link *link)
{
    buffer_free(&link->halves[SIDE_SERVER].unsent);
    buffer_free(&link->halves[SIDE_CLIENT].unsent);
    free(link);
}
