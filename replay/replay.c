#include "replay/replay.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "lib/net/socket.h"
#include "lib/tape/read/excerpt.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/trial.h"

static const int64_t TIME_TO_EXIT_US = 3 * SECOND;
static const int64_t ACCEPT_RETRY_US = 10 * MILLISECOND;

/* What one client gets. */
struct playback {
    struct connection connection;
    struct window window;
    int64_t drop_at_us;
};

typedef ARRAY(struct playback) playback_list;

/* Clients are served side by side, as bots that share a process connect while the first plays. */
struct server {
    const char *tape_path;
    const struct replay_options *options;
    struct console console;
    atomic_flag is_console_taken;
    atomic_bool is_flawed;
};

struct client_thread {
    struct server *server;
    const struct playback *playback;
    int fd;
    pthread_t thread;
    atomic_bool is_done;
};

static bool plan_playback(struct tape *tape, const struct connection *connection,
                          const struct replay_options *options, struct playback *playback,
                          struct error *error)
{
    *playback = (struct playback){.connection = *connection, .drop_at_us = NEVER};
    return window_resolve(tape, connection->id, options->from, options->to, &playback->window,
                          error) &&
           excerpt_is_possible(connection, playback->window, error) &&
           (options->drop_at == NULL ||
            moment_resolve(tape, connection->id, options->drop_at, &playback->drop_at_us, error));
}

static bool is_wanted(const struct tape *tape, const struct connection *connection,
                      const struct replay_options *options)
{
    if (options->connection != 0)
        return connection->id == options->connection;
    return options->play.bot.command ? trial_is_candidate(tape, connection) : connection->bytes > 0;
}

/* A connection that lacks the window is passed over, unless that leaves none. */
static bool plan(struct tape *tape, const struct replay_options *options, playback_list *playbacks,
                 struct error *error)
{
    const bool needs_one = options->serves_once || options->play.bot.command != NULL;

    if (options->connection != 0 && !tape_connection(tape, options->connection, error))
        return false;
    error_set(error, "%s has no traffic to replay", tape_path(tape));
    for (size_t i = 0, tried = 0; i < tape_connection_count(tape) && !(needs_one && tried > 0);
         i++) {
        const struct connection *const connection = tape_connection_at(tape, i);
        struct playback playback;
        struct error later;

        if (is_wanted(tape, connection, options) &&
            plan_playback(tape, connection, options, &playback, tried++ == 0 ? error : &later))
            ARRAY_PUSH(playbacks, playback);
    }
    return playbacks->count > 0;
}

static void announce(const struct connection *connection)
{
    log_note("playing connection %" PRId64 " (%s%s%s)", connection->id, connection->kind,
             connection->bot_name[0] != '\0' ? " " : "", connection->bot_name);
}

static void conclude(const struct playback *playback, const struct play_result *result)
{
    struct buffer text = {0};

    if (interrupt_requested())
        return;
    if (result->was_dropped)
        buffer_printf(&text, "dropped");
    else
        buffer_printf(&text,
                      result->failure.kind == FAILURE_NONE ? "the tape ended" : "the bot left");
    if (result->dialogue.conversation.batch > 0) {
        buffer_push(&text, ' ');
        dialogue_append_place(&result->dialogue, &text);
    }
    if (result->was_dropped && result->failure.has_exited) {
        buffer_printf(&text, "; the bot then ended with ");
        failure_append_exit(result->failure.wait_status, &text);
    }
    if (!result->was_dropped && playback->drop_at_us != NEVER)
        buffer_printf(&text, ", before the moment of --drop");
    log_note("connection %" PRId64 ": %s", playback->connection.id, buffer_text(&text));
    buffer_free(&text);
}

static bool play_to_own_bot(struct tape *tape, struct server *server,
                            const struct playback *playback, struct error *error)
{
    struct record_source *const source =
        excerpt_open(tape, &playback->connection, playback->window);
    struct play_options play = server->options->play;
    struct trial trial;

    play.console = &server->console;
    play.faults.drop_at_us = playback->drop_at_us;
    play.bot.shows_output = true;
    announce(&playback->connection);
    const bool ok =
        trial_run(source, &server->options->endpoint, TIME_TO_EXIT_US, &play, &trial, error);
    log_clear_status();
    if (ok && trial.failure_report.size == 0)
        conclude(playback, &trial.play);
    server->is_flawed = trial.failure_report.size > 0;
    buffer_flush(&trial.failure_report, stderr);
    trial_free(&trial);
    excerpt_close(source);
    return ok;
}

static void show(struct tape *tape, struct server *server, const struct playback *playback, int fd)
{
    struct record_source *const source =
        excerpt_open(tape, &playback->connection, playback->window);
    const bool has_keyboard = !atomic_flag_test_and_set(&server->is_console_taken);
    struct play_options play = server->options->play;
    struct console screen = {
        .speed = play.speed, .shows_traffic = server->options->shows_traffic, .fd = -1};
    struct play_result result;

    play.console = has_keyboard ? &server->console : &screen;
    play.faults.drop_at_us = playback->drop_at_us;
    announce(&playback->connection);
    player_run(source, fd, NULL, &play, &result);
    console_close(&screen);
    conclude(playback, &result);
    if (has_keyboard)
        atomic_flag_clear(&server->is_console_taken);
    play_result_free(&result);
    excerpt_close(source);
}

static void *serve_client(void *argument)
{
    struct client_thread *const client = argument;
    struct error error;
    struct tape *const tape = tape_open(client->server->tape_path, &error);

    if (tape != NULL) {
        show(tape, client->server, client->playback, client->fd);
    } else {
        log_error("%s", error.text);
        socket_reset(client->fd);
    }
    if (tape == NULL || tape_flaw_count(tape) > 0)
        client->server->is_flawed = true;
    tape_close(tape);
    client->is_done = true;
    return NULL;
}

/* -1 once a stop is requested. */
static int await_client(int listener)
{
    while (!interrupt_requested()) {
        struct pollfd waiting = {listener, POLLIN, 0};
        struct address peer;

        interrupt_poll(&waiting, 1, NEVER);
        const int fd = socket_accept(listener, &peer);
        if (fd >= 0)
            return fd;
        clock_sleep(ACCEPT_RETRY_US);
    }
    return -1;
}

typedef ARRAY(struct client_thread *) client_threads;

static void join_clients(client_threads *clients, bool waits_for_all)
{
    for (size_t i = clients->count; i-- > 0;) {
        if (waits_for_all || clients->items[i]->is_done) {
            pthread_join(clients->items[i]->thread, NULL);
            free(clients->items[i]);
            ARRAY_REMOVE(clients, i, 1);
        }
    }
}

static void serve_in_turn(struct server *server, const playback_list *playbacks, int listener)
{
    client_threads clients = {0};

    for (size_t served = 0;; served++) {
        const int fd = await_client(listener);

        join_clients(&clients, fd < 0);
        if (fd < 0)
            break;
        struct client_thread *const client = xmalloc(sizeof *client);
        *client =
            (struct client_thread){server, &playbacks->items[served % playbacks->count], .fd = fd};
        if (pthread_create(&client->thread, NULL, serve_client, client) == 0) {
            ARRAY_PUSH(&clients, client);
        } else {
            log_warning("too many clients at once; one was turned away");
            socket_reset(fd);
            free(client);
        }
    }
    free(clients.items);
}

static bool serve(struct tape *tape, struct server *server, const playback_list *playbacks,
                  struct error *error)
{
    struct address address;
    const int listener = socket_listen(&server->options->endpoint, &address, error);

    if (listener < 0)
        return false;
    log_announce("listening on %s", address_format(&address).text);
    if (server->options->serves_once) {
        const int fd = await_client(listener);

        if (fd >= 0)
            show(tape, server, &playbacks->items[0], fd);
    } else {
        serve_in_turn(server, playbacks, listener);
    }
    close(listener);
    return true;
}

bool replay_run(struct tape *tape, const struct replay_options *options, bool *is_fine,
                struct error *error)
{
    struct server server = {
        .tape_path = tape_path(tape),
        .options = options,
        .console = {.speed = options->play.speed,
                    .is_paused = options->starts_paused,
                    .shows_traffic = options->shows_traffic},
        .is_console_taken = ATOMIC_FLAG_INIT,
    };
    playback_list playbacks = {0};
    bool ok = plan(tape, options, &playbacks, error);

    if (ok) {
        interrupt_catch();
        console_open(&server.console);
        ok = options->play.bot.command ? play_to_own_bot(tape, &server, playbacks.items, error)
                                       : serve(tape, &server, &playbacks, error);
        console_close(&server.console);
    }
    *is_fine = !server.is_flawed;
    free(playbacks.items);
    return ok;
}
