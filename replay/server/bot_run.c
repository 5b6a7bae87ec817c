#include "replay/server/bot_run.h"

#include "lib/bot/process/attachment.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"
#include "replay/server/fake_server.h"
#include "replay/server/pace.h"

enum { GAME_PORT = 3000 };

/* Nothing listens there. */
static const struct address PORT_0 = {.v4.sin_family = AF_INET};

/* Whatever the host. */
static void redirect_port(struct bot_launch *launch, int64_t port, const struct address *target)
{
    const struct address from = address_with_port(PORT_0, (uint16_t)port);

    if (port > 0 && port <= UINT16_MAX)
        bot_launch_redirect(launch, &from, target);
}

static int64_t port_of(const char *address)
{
    const char *const colon = strrchr(address, ':');
    int64_t port = 0;

    return colon != NULL && parse_integer(span_of(colon + 1), &port) ? port : 0;
}

/* Left to its own settings, a bot would take some of its connections to the real game. */
static struct bot_launch plan_launch(const struct playback *playback,
                                     const struct fake_server *server)
{
    const struct listener *const listeners = server->listeners.items;
    const char *const lone_kind =
        playback->sources.count == 1 ? playback->sources.items[0]->connection.kind : "";
    struct bot_launch launch = {
        .start_us = playback->run.start_us,
        .clock_origin_us = playback->run.clock_origin_us,
        .seed = playback->run.seed,
        .setup = &playback->setup,
        .follows_timings = !playback->ignores_timings,
    };

    for (size_t route = 0; route < ROUTE_KIND_COUNT; route++)
        launch.addresses[route] =
            route < server->listeners.count ? &listeners[route].address : &PORT_0;
    if (strcmp(lone_kind, KIND_CONTROL) == 0)
        launch.addresses[ROUTE_CONTROL] = &listeners[0].address;
    if (strcmp(lone_kind, KIND_OBSERVER) == 0)
        launch.addresses[ROUTE_OBSERVER] = &listeners[0].address;
    for (size_t route = 0; route < server->listeners.count; route++)
        bot_launch_redirect(&launch, &listeners[route].address, &listeners[route].address);
    for (size_t i = 0; i < playback->sources.count; i++) {
        const struct connection *const recorded = &playback->sources.items[i]->connection;

        redirect_port(&launch, port_of(recorded->server_address),
                      &listeners[recorded->route].address);
        redirect_port(&launch, port_of(recorded->listen_address),
                      &listeners[recorded->route].address);
    }
    for (size_t route = 0; route < ROUTE_KIND_COUNT; route++)
        redirect_port(&launch, GAME_PORT + (int64_t)route, launch.addresses[route]);
    return launch;
}

static bool listen_for_bot(struct fake_server *server, const struct playback *playback,
                           const struct endpoint *endpoint, struct error *error)
{
    static const struct endpoint any_port = {LOOPBACK_HOST, 0};
    const size_t used = playback->route_count;
    const size_t routes = used > ROUTE_KIND_COUNT ? used : ROUTE_KIND_COUNT;

    if (!fake_server_listen(server, endpoint ? endpoint : &any_port, routes, error))
        return false;
    for (size_t route = 0; endpoint != NULL && route < used; route++)
        log_announce("listening on %s",
                     address_format(&server->listeners.items[route].address).text);
    return true;
}

static void collect(const struct session *session, struct bot_run *outcome)
{
    for (size_t i = 0; i < session->replayers.count; i++) {
        const struct play_result result = replayer_take_result(session->replayers.items[i]);
        ARRAY_PUSH(&outcome->results, result);
    }
    /* How a bot ends at Ctrl-C says nothing about it. */
    if (interrupt_requested()) {
        bot_outcome_free(&outcome->bot);
        outcome->bot = (struct bot_outcome){0};
    }
}

static struct output_handler listener_of(const struct play_tap *tap)
{
    return tap != NULL ? (struct output_handler){tap->note_output, tap->context}
                       : (struct output_handler){0};
}

static bool ends_in_drop(const struct playback *playback)
{
    for (size_t i = 0; i < playback->sources.count; i++)
        if (strcmp(playback->sources.items[i]->connection.ending, ENDING_DROPPED) == 0)
            return true;
    return false;
}

bool bot_run_play(struct playback *playback, const struct endpoint *endpoint, int64_t grace_us,
                  const struct play_options *given, struct bot_run *outcome, struct error *error)
{
    struct play_options merged = *given;
    const struct play_options *const options = &merged;
    struct fake_server server = {.console = options->console};
    struct supervisor *supervisor = NULL;

    *outcome = (struct bot_run){0};
    bot_merge_settings(&merged.bot, &playback->setup.settings);
    merged.computes_paths = playback->setup.settings.computes_paths |= given->computes_paths;
    /* Without lockstep, only real time keeps the tape from running away from the bot. */
    if (merged.speed == SPEED_DEFAULT)
        merged.speed = merged.bot.controls & CONTROL_LOCKSTEP ? SPEED_MAX : 1;
    if (merged.console != NULL)
        merged.console->speed = merged.speed;
    outcome->settings = playback->setup.settings;
    bot_apply_seed(&options->bot, &playback->run.seed, &playback->run.clock_origin_us);
    if (listen_for_bot(&server, playback, endpoint, error) &&
        (options->bot.attachment == NULL || attachment_await(options->bot.attachment, error))) {
        const struct bot_launch launch = plan_launch(playback, &server);

        supervisor = supervisor_start(&options->bot, &launch, listener_of(options->tap), error);
    }
    const bool has_run = supervisor != NULL;
    if (has_run) {
        struct session *const session = session_new(playback, options, supervisor);

        ARRAY_PUSH(&server.sessions, session);
        while (!session_is_over(session) && !interrupt_requested())
            fake_server_turn(&server);
        if (ends_in_drop(playback))
            supervisor_watch_after_drop(supervisor);
        outcome->bot = supervisor_stop(supervisor, grace_us);
        collect(session, outcome);
        supervisor_free(supervisor);
        session_free(session);
    }
    fake_server_free(&server);
    return has_run;
}

void bot_run_free(struct bot_run *outcome)
{
    for (size_t i = 0; i < outcome->results.count; i++)
        play_result_free(&outcome->results.items[i]);
    free(outcome->results.items);
    bot_outcome_free(&outcome->bot);
}
