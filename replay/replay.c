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
struct showing {
    struct connection connection;
    struct window window;
    int64_t drop_at_us;
};

typedef ARRAY(struct showing) programme;

/* Clients are served side by side, as bots that share a process connect while the first plays. */
struct theatre {
    const char *tape_path;
    const struct replay_options *options;
    struct console console;
    atomic_flag is_console_taken;
    atomic_bool is_flawed;
};

struct viewer {
    struct theatre *theatre;
    const struct showing *showing;
    int fd;
    pthread_t thread;
    atomic_bool is_done;
};

static bool plan_showing(struct tape *tape, const struct connection *connection,
                         const struct replay_options *options, struct showing *showing,
                         struct error *error)
{
    *showing = (struct showing){.connection = *connection, .drop_at_us = NEVER};
    return window_resolve(tape, connection->id, options->from, options->to, &showing->window,
                          error) &&
           excerpt_is_possible(connection, showing->window, error) &&
           (options->drop_at == NULL ||
            moment_resolve(tape, connection->id, options->drop_at, &showing->drop_at_us, error));
}

static bool is_wanted(const struct tape *tape, const struct connection *connection,
                      const struct replay_options *options)
{
    if (options->connection != 0)
        return connection->id == options->connection;
    return options->play.bot.command ? trial_is_candidate(tape, connection) : connection->bytes > 0;
}

/* A connection that lacks the window is passed over, unless that leaves none. */
static bool plan(struct tape *tape, const struct replay_options *options, programme *showings,
                 struct error *error)
{
    const bool needs_one = options->serves_once || options->play.bot.command != NULL;

    if (options->connection != 0 && !tape_connection(tape, options->connection, error))
        return false;
    error_set(error, "%s has no traffic to replay", tape_path(tape));
    for (size_t i = 0, tried = 0; i < tape_connection_count(tape) && !(needs_one && tried > 0);
         i++) {
        const struct connection *const connection = tape_connection_at(tape, i);
        struct showing showing;
        struct error later;

        if (is_wanted(tape, connection, options) &&
            plan_showing(tape, connection, options, &showing, tried++ == 0 ? error : &later))
            ARRAY_PUSH(showings, showing);
    }
    return showings->count > 0;
}

static void announce(const struct connection *connection)
{
    log_note("playing connection %" PRId64 " (%s%s%s)", connection->id, connection->kind,
             connection->bot_name[0] != '\0' ? " " : "", connection->bot_name);
}

static void conclude(const struct showing *showing, const struct play_result *result)
{
    struct buffer text = {0};

    if (interrupt_requested())
        return;
    if (result->was_dropped)
        buffer_printf(&text, "dropped");
    else
        buffer_printf(&text,
                      result->failure.kind == FAILURE_NONE ? "the tape ended" : "the bot left");
    if (result->dialogue.batch > 0) {
        buffer_push(&text, ' ');
        dialogue_append_place(&result->dialogue, &text);
    }
    if (result->was_dropped && result->failure.has_exited) {
        buffer_printf(&text, "; the bot then ended with ");
        failure_append_exit(result->failure.wait_status, &text);
    }
    if (!result->was_dropped && showing->drop_at_us != NEVER)
        buffer_printf(&text, ", before the moment of --drop");
    log_note("connection %" PRId64 ": %s", showing->connection.id, buffer_text(&text));
    buffer_free(&text);
}

static bool show_to_own_bot(struct tape *tape, struct theatre *theatre,
                            const struct showing *showing, struct error *error)
{
    struct reel *const reel = excerpt_open(tape, &showing->connection, showing->window);
    struct play_options play = theatre->options->play;
    struct trial trial;

    play.console = &theatre->console;
    play.faults.drop_at_us = showing->drop_at_us;
    play.bot.shows_output = true;
    announce(&showing->connection);
    const bool ok =
        trial_run(reel, &theatre->options->endpoint, TIME_TO_EXIT_US, &play, &trial, error);
    log_clear_status();
    if (ok && trial.failure_report.size == 0)
        conclude(showing, &trial.play);
    theatre->is_flawed = trial.failure_report.size > 0;
    buffer_flush(&trial.failure_report, stderr);
    trial_free(&trial);
    excerpt_close(reel);
    return ok;
}

static void show(struct tape *tape, struct theatre *theatre, const struct showing *showing, int fd)
{
    struct reel *const reel = excerpt_open(tape, &showing->connection, showing->window);
    const bool has_keyboard = !atomic_flag_test_and_set(&theatre->is_console_taken);
    struct play_options play = theatre->options->play;
    struct console screen = {
        .speed = play.speed, .shows_traffic = theatre->options->shows_traffic, .fd = -1};
    struct play_result result;

    play.console = has_keyboard ? &theatre->console : &screen;
    play.faults.drop_at_us = showing->drop_at_us;
    announce(&showing->connection);
    player_run(reel, fd, NULL, &play, &result);
    console_close(&screen);
    conclude(showing, &result);
    if (has_keyboard)
        atomic_flag_clear(&theatre->is_console_taken);
    play_result_free(&result);
    excerpt_close(reel);
}

static void *serve_viewer(void *argument)
{
    struct viewer *const viewer = argument;
    struct error error;
    struct tape *const tape = tape_open(viewer->theatre->tape_path, &error);

    if (tape != NULL) {
        show(tape, viewer->theatre, viewer->showing, viewer->fd);
    } else {
        log_error("%s", error.text);
        socket_reset(viewer->fd);
    }
    if (tape == NULL || tape_flaw_count(tape) > 0)
        viewer->theatre->is_flawed = true;
    tape_close(tape);
    viewer->is_done = true;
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

typedef ARRAY(struct viewer *) audience;

static void see_out(audience *viewers, bool waits_for_all)
{
    for (size_t i = viewers->count; i-- > 0;) {
        if (waits_for_all || viewers->items[i]->is_done) {
            pthread_join(viewers->items[i]->thread, NULL);
            free(viewers->items[i]);
            ARRAY_REMOVE(viewers, i, 1);
        }
    }
}

static void serve_in_turn(struct theatre *theatre, const programme *showings, int listener)
{
    audience viewers = {0};

    for (size_t served = 0;; served++) {
        const int fd = await_client(listener);

        see_out(&viewers, fd < 0);
        if (fd < 0)
            break;
        struct viewer *const viewer = xmalloc(sizeof *viewer);
        *viewer = (struct viewer){theatre, &showings->items[served % showings->count], .fd = fd};
        if (pthread_create(&viewer->thread, NULL, serve_viewer, viewer) == 0) {
            ARRAY_PUSH(&viewers, viewer);
        } else {
            log_warning("too many clients at once; one was turned away");
            socket_reset(fd);
            free(viewer);
        }
    }
    free(viewers.items);
}

static bool serve(struct tape *tape, struct theatre *theatre, const programme *showings,
                  struct error *error)
{
    struct address address;
    const int listener = socket_listen(&theatre->options->endpoint, &address, error);

    if (listener < 0)
        return false;
    log_announce("listening on %s", address_format(&address).text);
    if (theatre->options->serves_once) {
        const int fd = await_client(listener);

        if (fd >= 0)
            show(tape, theatre, &showings->items[0], fd);
    } else {
        serve_in_turn(theatre, showings, listener);
    }
    close(listener);
    return true;
}

bool replay_run(struct tape *tape, const struct replay_options *options, bool *is_fine,
                struct error *error)
{
    struct theatre theatre = {
        .tape_path = tape_path(tape),
        .options = options,
        .console = {.speed = options->play.speed,
                    .is_paused = options->starts_paused,
                    .shows_traffic = options->shows_traffic},
        .is_console_taken = ATOMIC_FLAG_INIT,
    };
    programme showings = {0};
    bool ok = plan(tape, options, &showings, error);

    if (ok) {
        interrupt_catch();
        console_open(&theatre.console);
        ok = options->play.bot.command ? show_to_own_bot(tape, &theatre, showings.items, error)
                                       : serve(tape, &theatre, &showings, error);
        console_close(&theatre.console);
    }
    *is_fine = !theatre.is_flawed;
    free(showings.items);
    return ok;
}
