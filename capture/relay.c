#include "capture/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/epoll.h>
#include <unistd.h>

#include "capture/link.h"
#include "lib/net/socket.h"
#include "lib/util/array.h"
#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { EVENTS_AT_ONCE = 256 };

/* A bot speaks within a second or two of the greeting. */
static const int64_t SUSPICIOUS_SILENCE_US = 10 * SECOND;
static const int64_t COMPLAINT_INTERVAL_US = SECOND;

struct relay {
    struct relay_options options;
    struct link_context context;
    ARRAY(struct link *) links;
    /* Given up for a moment when there is no descriptor left to turn a client away with. */
    int spare_fd;
    int64_t next_complaint_us;
    int64_t next_look_us; /* at the bot */
};

static int open_spare(void)
{
    return open("/dev/null", O_RDONLY | O_CLOEXEC);
}

struct relay *relay_new(const struct relay_options *options, struct error *error)
{
    const int epoll_fd = epoll_create1(EPOLL_CLOEXEC);

    if (epoll_fd < 0) {
        error_set_errno(error, "cannot wait for connections");
        return NULL;
    }
    struct relay *const relay = xmalloc(sizeof *relay);
    *relay = (struct relay){
        .options = *options,
        .context = {.epoll_fd = epoll_fd,
                    .recorder = options->recorder,
                    .run = options->run,
                    .wake_us = NEVER},
        .spare_fd = open_spare(),
    };
    /* A listener's events carry its route's index, which no pointer to a half can equal. */
    for (size_t i = 0; i < options->route_count; i++)
        epoll_ctl(epoll_fd, EPOLL_CTL_ADD, options->routes[i].listener,
                  &(struct epoll_event){.events = EPOLLIN, .data.u64 = i});
    return relay;
}

size_t relay_link_count(const struct relay *relay)
{
    return relay->links.count - relay->context.closed_links;
}

/* Refuses as a full game server does. */
static void turn_away(struct relay *relay, int fd, const struct address *client, const char *reason)
{
    char unread[256];

    socket_send(fd, SPAN("HELLO_BOT {ServerFull True}\r\n"));
    shutdown(fd, SHUT_WR);
    socket_receive(fd, unread, sizeof unread);
    close(fd);
    if (clock_monotonic_us() < relay->next_complaint_us)
        return;
    relay->next_complaint_us = clock_monotonic_us() + COMPLAINT_INTERVAL_US;
    log_warning("refused %s with %zu connections open: %s", address_format(client).text,
                relay_link_count(relay), reason);
}

/* Makes room by closing the connection that has been silent longest, if that is suspiciously long.
 */
static bool evict_silent_client(struct relay *relay)
{
    struct link *victim = NULL;
    int64_t earliest_us = clock_monotonic_us() - SUSPICIOUS_SILENCE_US;

    for (size_t i = 0; i < relay->links.count; i++) {
        if (link_silent_since_us(relay->links.items[i]) < earliest_us) {
            victim = relay->links.items[i];
            earliest_us = link_silent_since_us(victim);
        }
    }
    if (victim == NULL)
        return false;
    log_warning("making room: closing a connection whose client has never said anything");
    link_stop(victim);
    return true;
}

/* A link needs two descriptors. */
static bool has_descriptors_for_link(const struct relay *relay)
{
    const int first = dup(relay->context.epoll_fd);
    const int second = first >= 0 ? dup(first) : -1;

    if (first >= 0)
        close(first);
    if (second >= 0)
        close(second);
    return second >= 0;
}

static void accept_client(struct relay *relay, const struct route *route)
{
    const char *refusal = NULL;
    struct address client;

    if (relay_link_count(relay) >= relay->options.most_links)
        refusal = "that is the limit (see --max-connections)";
    else if (!has_descriptors_for_link(relay))
        refusal = "out of file descriptors (see ulimit -n)";
    if (refusal != NULL && evict_silent_client(relay))
        refusal = NULL;
    if (refusal != NULL && relay->spare_fd >= 0)
        close(relay->spare_fd);

    const int fd = socket_accept(route->listener, &client);
    if (fd >= 0 && refusal != NULL)
        turn_away(relay, fd, &client, refusal);
    else if (fd >= 0)
        ARRAY_PUSH(&relay->links, link_open(&relay->context, route, fd, &client));
    if (refusal != NULL)
        relay->spare_fd = open_spare();
}

static void free_closed_links(struct relay *relay)
{
    size_t kept = 0;

    for (size_t i = 0; i < relay->links.count; i++) {
        if (link_is_closed(relay->links.items[i]))
            link_free(relay->links.items[i]);
        else
            relay->links.items[kept++] = relay->links.items[i];
    }
    relay->links.count = kept;
    relay->context.closed_links = 0;
}

static void wake_links(struct relay *relay, int64_t now_us)
{
    relay->context.wake_us = NEVER;
    for (size_t i = 0; i < relay->links.count; i++)
        link_wake(relay->links.items[i], now_us);
}

/* False at a signal. */
static bool handle_events(struct relay *relay, int64_t wait_us)
{
    struct epoll_event events[EVENTS_AT_ONCE];
    const int count = epoll_wait(relay->context.epoll_fd, events, EVENTS_AT_ONCE,
                                 (int)((clock_later(wait_us, 0) + MILLISECOND - 1) / MILLISECOND));

    for (int i = 0; i < count; i++) {
        if (events[i].data.u64 < relay->options.route_count)
            accept_client(relay, &relay->options.routes[events[i].data.u64]);
        else
            link_handle(events[i].data.ptr, events[i].events);
    }
    if (count > 0)
        relay->next_look_us = 0;
    return count >= 0;
}

static int64_t read_waits_since_us(const struct relay *relay)
{
    return relay->context.held.count > 0 ? link_held_since_us(relay->context.held.items[0]) : NEVER;
}

/* Gives the bot one event if it is ready for one. Returns when to look again. */
static int64_t serve_bot(struct relay *relay)
{
    struct supervisor *const supervisor = live_run_supervisor(relay->options.run);
    int64_t retry_us = 0;

    if (!supervisor_is_ready_live(supervisor, read_waits_since_us(relay), &retry_us))
        return retry_us;
    handle_events(relay, 0);
    struct link *const link = relay->context.held.count > 0 ? relay->context.held.items[0] : NULL;
    if (link != NULL)
        link_hear_bot(link);
    const int64_t now_us = clock_monotonic_us();
    if (supervisor_give_live_event(supervisor, now_us, read_waits_since_us(relay)))
        return 0;
    return link != NULL ? link_deliver(link, now_us) : supervisor_rest_live(supervisor, now_us);
}

/* A bot's steps take less than the millisecond that epoll counts in. False at a signal, or a hang.
 */
static bool run_with_bot(struct relay *relay, int64_t deadline_us)
{
    struct supervisor *const supervisor = live_run_supervisor(relay->options.run);
    struct pollfd fds[] = {{relay->context.epoll_fd, POLLIN, 0},
                           {supervisor_fd(supervisor), POLLIN, 0}};
    const struct timespec pause = clock_timespec(
        clock_later(clock_earlier(deadline_us, relay->next_look_us) - clock_monotonic_us(), 0));

    if (ppoll(fds, COUNT_OF(fds), &pause, NULL) < 0)
        return false;
    if (fds[0].revents != 0)
        handle_events(relay, 0);
    if (fds[1].revents != 0)
        supervisor_listen(supervisor);
    if (clock_monotonic_us() >= relay->next_look_us)
        relay->next_look_us = serve_bot(relay);
    return !supervisor_is_stuck(supervisor);
}

void relay_run(struct relay *relay, int64_t deadline_us)
{
    bool goes_on = true;

    for (int64_t now_us; goes_on && (now_us = clock_monotonic_us()) < deadline_us;) {
        if (now_us >= relay->context.wake_us)
            wake_links(relay, now_us);
        const int64_t wake_us = clock_earlier(deadline_us, relay->context.wake_us);
        goes_on = relay->options.run != NULL ? run_with_bot(relay, wake_us)
                                             : handle_events(relay, wake_us - now_us);
        if (relay->context.closed_links > 0)
            free_closed_links(relay);
    }
}

void relay_free(struct relay *relay)
{
    for (size_t i = 0; i < relay->links.count; i++)
        link_stop(relay->links.items[i]);
    free_closed_links(relay);
    free(relay->links.items);
    free(relay->context.held.items);
    if (relay->spare_fd >= 0)
        close(relay->spare_fd);
    close(relay->context.epoll_fd);
    free(relay);
}
