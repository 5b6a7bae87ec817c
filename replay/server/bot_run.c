#include "replay/server/bot_run.h"

#include "lib/bot/process/attachment.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "lib/util/parse.h"
#include "replay/server/fake_server.h"
#include "replay/server/pace.h"

enum { GAME_PORT = 3000 };

static const struct address ANY_HOST = {.v4.sin_family = AF_INET};

/* Whatever the host. */
static void redirect_port(struct bot_launch *launch, int64_t port, const struct address *target)
{
    const struct address from = address_with_port(ANY_HOST, (uint16_t)port);

    if (port > 0 && port <= UINT16_MAX)
        bot_launch_redirect(launch, &from, target);
}

static int64_t port_of(const char *address)
{
    const char *const colon = strrchr(address, ':');
    int64_t port = 0;

    return colon != NULL && parse_integer(span_of(colon + 1), &port) ? port : 0;
}

static void redirect_recorded_ports(struct bot_launch *launch, const struct connection *recorded,
                                    const struct listener *listeners)
{
    redirect_port(launch, port_of(recorded->server_address), &listeners[recorded->route].address);
    redirect_port(launch, port_of(recorded->listen_address), &listeners[recorded->route].address);
}

/* Left to its own settings, a bot would take some of its connections to the real game. */
static struct bot_launch plan_launch(const struct playback *playback,
                                     const struct listener *listeners, size_t count)
{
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
        launch.addresses[route] = &listeners[route].address;
    if (strcmp(lone_kind, KIND_CONTROL) == 0)
        launch.addresses[ROUTE_CONTROL] = &listeners[0].address;
    if (strcmp(lone_kind, KIND_OBSERVER) == 0)
        launch.addresses[ROUTE_OBSERVER] = &listeners[0].address;
    for (size_t route = 0; route < count; route++)
        bot_launch_redirect(&launch, &listeners[route].address, &listeners[route].address);
    for (size_t i = 0; i < playback->sources.count; i++)
        redirect_recorded_ports(&launch, &playback->sources.items[i]->connection, listeners);
    for (int64_t route = 0; playback->seat != NULL && route < ROUTE_KIND_COUNT; route++) {
        const struct connection like = connection_group_addresses_on(playback->group, route);

        redirect_recorded_ports(&launch, &like, listeners);
    }
    for (size_t route = 0; route < ROUTE_KIND_COUNT; route++)
        redirect_port(&launch, GAME_PORT + (int64_t)route, launch.addresses[route]);
    return launch;
}

static bool listen_for_bot(struct fake_server *server, const struct bot_part *part,
                           struct error *error)
{
    static const struct endpoint any_port = {LOOPBACK_HOST, 0};
    const size_t first = server->listeners.count;
    const size_t used = part->playback->route_count;
    const size_t routes = used > ROUTE_KIND_COUNT ? used : ROUTE_KIND_COUNT;

    if (!fake_server_listen(server, part->endpoint ? part->endpoint : &any_port, routes, error))
        return false;
    for (size_t route = 0; part->endpoint != NULL && route < used; route++)
        log_announce("listening on %s",
                     address_format(&server->listeners.items[first + route].address).text);
    return true;
}

static void merge_settings(struct bot_part *part)
{
    struct play_options *const options = &part->options;
    struct playback *const playback = part->playback;

    bot_merge_settings(&options->bot, &playback->setup.settings);
    options->computes_paths = playback->setup.settings.computes_paths |= options->computes_paths;
    /* Without lockstep, only real time keeps the tape from running away from the bot. */
    if (options->speed == SPEED_DEFAULT)
        options->speed = options->bot.controls & CONTROL_LOCKSTEP ? SPEED_MAX : 1;
    if (options->console != NULL)
        options->console->speed = options->speed;
    part->outcome.settings = playback->setup.settings;
    bot_apply_seed(&options->bot, &playback->run.seed, &playback->run.clock_origin_us);
}

/* NULL if the bot could not be started. */
static struct session *start(struct fake_server *server, struct bot_part *part, struct error *error)
{
    const struct bot_options *const bot = &part->options.bot;
    const size_t first = server->listeners.count;
    struct supervisor *supervisor = NULL;

    merge_settings(part);
    if (!listen_for_bot(server, part, error) ||
        (bot->attachment != NULL && !attachment_await(bot->attachment, error)))
        return NULL;
    if (bot->command != NULL) {
        const struct bot_launch launch = plan_launch(
            part->playback, &server->listeners.items[first], server->listeners.count - first);

        supervisor = supervisor_start(bot, &launch, part->options.output, error);
        if (supervisor == NULL)
            return NULL;
    }
    struct session *const session = session_new(part->playback, &part->options, supervisor);

    for (size_t i = first; i < server->listeners.count; i++)
        server->listeners.items[i].session = session;
    ARRAY_PUSH(&server->sessions, session);
    return session;
}

static void play(struct fake_server *server, bool must_stop)
{
    while (server->sessions.count > 0) {
        if (!must_stop)
            fake_server_turn(server);
        for (size_t i = server->sessions.count; i-- > 0;) {
            struct session *const session = server->sessions.items[i];

            if (must_stop || interrupt_requested() || session_is_over(session)) {
                session_end(session);
                fake_server_remove(server, session);
            }
        }
    }
}

static bool ends_in_drop(const struct session *session)
{
    for (size_t i = 0; i < session->replayers.count; i++) {
        const struct replayer *const replayer = session->replayers.items[i];

        if (strcmp(replayer->source->connection.ending, ENDING_DROPPED) == 0 ||
            (session->options->judges_drop && replayer->log.result.was_dropped))
            return true;
    }
    return false;
}

static void finish(struct session *session, int64_t grace_us, struct bot_run *outcome)
{
    struct supervisor *const supervisor = session->supervisor;

    if (supervisor != NULL && ends_in_drop(session))
        supervisor_watch_after_drop(supervisor);
    if (supervisor != NULL)
        outcome->bot = supervisor_stop(supervisor, grace_us);
    /* How a bot ends at Ctrl-C says nothing about it. */
    if (interrupt_requested()) {
        bot_outcome_free(&outcome->bot);
        outcome->bot = (struct bot_outcome){.controls = outcome->bot.controls};
    }
    outcome->has_peers = supervisor_has_peers(supervisor);
    session_take_results(session, &outcome->bot, &outcome->results);
    supervisor_free(supervisor);
    session_free(session);
}

bool bot_parts_play(struct bot_part *parts, size_t count, int64_t grace_us, struct error *error)
{
    struct fake_server server = {.console = parts[0].options.console};
    struct session **const sessions = xcalloc(count, sizeof(struct session *));
    size_t started = 0;

    while (started < count && (sessions[started] = start(&server, &parts[started], error)) != NULL)
        started++;
    play(&server, started < count);
    for (size_t i = 0; i < started; i++)
        finish(sessions[i], grace_us, &parts[i].outcome);
    fake_server_free(&server);
    free((void *)sessions);
    for (size_t i = 0; i < started; i++)
        if (parts[i].outcome.bot.was_hindered)
            return FAIL(error, "%s", parts[i].outcome.bot.hindrance.text);
    return started == count;
}

bool bot_run_play(struct playback *playback, const struct endpoint *endpoint, int64_t grace_us,
                  const struct play_options *options, struct bot_run *outcome, struct error *error)
{
    struct bot_part part = {playback, endpoint, .options = *options};
    const bool has_run = bot_parts_play(&part, 1, grace_us, error);

    *outcome = part.outcome;
    return has_run;
}

int64_t bot_run_least_grace_us(const struct bot_options *bot)
{
    return bot->pattern != NULL ? SECOND / 4 : 0;
}

bool bot_run_may_be_disturbed(const struct bot_run *outcome)
{
    const struct failure *const failure = &outcome->bot.failure;

    return outcome->has_peers || (failure->kind == FAILURE_NEVER_CONNECTED && failure->has_exited);
}

void bot_run_free(struct bot_run *outcome)
{
    for (size_t i = 0; i < outcome->results.count; i++)
        play_result_free(&outcome->results.items[i]);
    free(outcome->results.items);
    bot_outcome_free(&outcome->bot);
}
