#include "replay/replay.h"

#include <inttypes.h>

#include "lib/tape/read/excerpt.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/server/bot_run.h"
#include "replay/server/fake_server.h"

static const int64_t TIME_TO_EXIT_US = 3 * SECOND;

struct plan {
    const struct playlist *playlist;
    struct window window;
    struct play_options play;
};

/* What is being played to clients that were started elsewhere. */
struct showing {
    const struct plan *plan;
    struct playback playback;
    struct session *session;
};

struct replay {
    struct tape *tape;
    const struct replay_options *options;
    struct console console;
    playlist_list playlists;
    ARRAY(struct plan) plans;
    ARRAY(struct showing) showings; /* in the order of the fake server's sessions */
    size_t served;
};

static bool add_plan(struct replay *replay, const struct playlist *playlist, struct error *error)
{
    const struct replay_options *const options = replay->options;
    struct plan plan = {.playlist = playlist, .play = options->play};
    const struct selection scope = {playlist->lead, playlist_has, .context = playlist};
    bool is_possible = false;

    plan.play.console = &replay->console;
    plan.play.faults.drop_at_us = NEVER;
    plan.play.bot.shows_output = true;
    bot_choose_clock(&plan.play.bot, playlist_is_of_release_1(playlist));
    if (!window_resolve(replay->tape, &scope, options->from, options->to, &plan.window, error))
        return false;
    /* A bug that depends on the seed needs all that came before it. */
    if (plan.play.bot.is_debugged) {
        plan.play.pause_at_us = plan.window.from_us;
        plan.window.from_us = 0;
    }
    for (size_t i = playlist->connections.count; i-- > 0;)
        is_possible |= excerpt_is_possible(&playlist->connections.items[i], plan.window, error);
    if (!is_possible ||
        (options->drop_at != NULL && !moment_resolve(replay->tape, &scope, options->drop_at,
                                                     &plan.play.faults.drop_at_us, error)))
        return false;
    ARRAY_PUSH(&replay->plans, plan);
    return true;
}

/* A playlist that lacks the window is passed over, unless that leaves none. */
static bool make_plans(struct replay *replay, struct error *error)
{
    const struct replay_options *const options = replay->options;
    const bool has_bot = options->play.bot.command != NULL;
    /* One client that was started elsewhere is one connection. */
    const struct playlist_rules rules = {
        .is_for_a_bot = has_bot,
        .splits_runs = !has_bot && (options->serves_once || options->choice.connections != NULL),
    };
    struct error later;

    if (!playlists_choose(replay->tape, &options->choice, rules, &replay->playlists, error))
        return false;
    if (has_bot && options->choice.connections != NULL && replay->playlists.count > 1)
        return FAIL(error,
                    "those connections are not of one run; --together plays them to one bot");
    for (size_t i = 0; i < (has_bot || options->serves_once ? 1 : replay->playlists.count); i++)
        add_plan(replay, &replay->playlists.items[i], i == 0 ? error : &later);
    return replay->plans.count > 0;
}

static struct playback begin(const struct replay *replay, const struct plan *plan)
{
    const struct playback playback = playback_open(replay->tape, plan->playlist, plan->window);

    for (size_t i = 0; i < playback.sources.count; i++) {
        const struct connection *const connection = &playback.sources.items[i]->connection;

        log_note("playing connection %" PRId64 " (%s%s%s)", connection->id, connection->kind,
                 connection->bot_name[0] != '\0' ? " " : "", connection->bot_name);
    }
    return playback;
}

static void conclude(const struct plan *plan, const struct play_result *result,
                     const struct failure *exit)
{
    struct buffer text = {0};

    if (interrupt_requested())
        return;
    if (result->was_dropped)
        buffer_printf(&text, "dropped");
    else
        buffer_printf(&text, result->has_left_early ? "the bot left" : "the tape ended");
    if (result->batches > 0)
        buffer_printf(&text, " %.*s", SPAN_ARGS(buffer_span(&result->place)));
    if (result->was_dropped && exit->has_exited) {
        buffer_printf(&text, "; the bot then ended with ");
        failure_append_exit(exit->wait_status, &text);
    }
    if (!result->was_dropped && plan->play.faults.drop_at_us != NEVER)
        buffer_printf(&text, ", before the moment of --drop");
    log_note("connection %" PRId64 ": %s", result->connection, buffer_text(&text));
    buffer_free(&text);
}

static bool play_to_own_bot(const struct replay *replay, bool *is_fine, struct error *error)
{
    const struct plan *const plan = &replay->plans.items[0];
    struct playback playback = begin(replay, plan);
    struct trial trial;

    const bool ok = trial_run(&playback, &replay->options->endpoint, TIME_TO_EXIT_US, &plan->play,
                              &trial, error);
    log_clear_status();
    *is_fine = trial.failure.kind == FAILURE_NONE;
    for (size_t i = 0; *is_fine && i < trial.results.count; i++)
        conclude(plan, &trial.results.items[i], &trial.failure);
    buffer_flush(&trial.failure_report, stderr);
    buffer_flush(&trial.notes, stderr);
    trial_free(&trial);
    playback_close(&playback);
    return ok || interrupt_requested();
}

static void end_showing(struct showing *showing)
{
    for (size_t i = 0; i < showing->session->players.count; i++) {
        struct play_result result = player_take_result(showing->session->players.items[i]);

        conclude(showing->plan, &result, &(struct failure){0});
        play_result_free(&result);
    }
    session_free(showing->session);
    playback_close(&showing->playback);
}

static struct session *start_showing(void *context, size_t route, int fd)
{
    struct replay *const replay = context;
    struct showing showing = {.plan = &replay->plans.items[replay->served % replay->plans.count]};

    if (replay->options->serves_once && replay->served > 0)
        return NULL;
    showing.playback = begin(replay, showing.plan);
    showing.session = session_new(&showing.playback, &showing.plan->play, NULL);
    if (!session_take_client(showing.session, route, fd)) {
        end_showing(&showing);
        return NULL;
    }
    replay->served++;
    ARRAY_PUSH(&replay->showings, showing);
    return showing.session;
}

static bool serve(struct replay *replay, struct error *error)
{
    struct fake_server server = {&replay->console, start_showing, .context = replay};
    size_t routes = 1;

    for (size_t i = 0; i < replay->plans.count; i++)
        if (replay->plans.items[i].playlist->route_count > routes)
            routes = replay->plans.items[i].playlist->route_count;
    const bool ok = fake_server_listen(&server, &replay->options->endpoint, routes, error);
    for (size_t i = 0; ok && i < routes; i++)
        log_announce("listening on %s", address_format(&server.listeners.items[i].address).text);
    for (bool goes_on = ok; goes_on;) {
        fake_server_turn(&server);
        goes_on = !interrupt_requested();
        for (size_t i = replay->showings.count; i-- > 0;) {
            if (goes_on && !session_is_over(replay->showings.items[i].session))
                continue;
            end_showing(&replay->showings.items[i]);
            ARRAY_REMOVE(&replay->showings, i, 1);
            ARRAY_REMOVE(&server.sessions, i, 1);
            goes_on &= !replay->options->serves_once;
        }
    }
    fake_server_free(&server);
    return ok;
}

bool replay_run(struct tape *tape, const struct replay_options *options, bool *is_fine,
                struct error *error)
{
    struct replay replay = {
        .tape = tape,
        .options = options,
        .console = {.speed = options->play.speed,
                    .is_paused = options->starts_paused,
                    .shows_traffic = options->shows_traffic},
    };
    bool ok = make_plans(&replay, error);

    *is_fine = true;
    if (ok) {
        interrupt_catch();
        console_open(&replay.console,
                     !options->play.bot.is_debugged || options->play.bot.attachment != NULL);
        ok = options->play.bot.command ? play_to_own_bot(&replay, is_fine, error)
                                       : serve(&replay, error);
        console_close(&replay.console);
    }
    free(replay.showings.items);
    free(replay.plans.items);
    playlists_free(&replay.playlists);
    return ok;
}
