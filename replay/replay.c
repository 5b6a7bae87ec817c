#include "replay/replay.h"

#include <inttypes.h>

#include "lib/protocol/command_match.h"
#include "lib/tape/read/excerpt.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/check/group_differences.h"
#include "replay/server/bot_run.h"
#include "replay/server/fake_server.h"

static const int64_t TIME_TO_EXIT_US = 3 * SECOND;

struct plan {
    const struct connection_group *group;
    struct window window;
    struct play_options play;
};

/* What is being played to clients that were started elsewhere. */
struct served_group {
    const struct plan *plan;
    struct playback playback;
    struct session *session; /* which points to the playback */
};

struct replay {
    struct tape *tape;
    const struct replay_options *options;
    struct console console;
    connection_group_list groups;
    ARRAY(struct plan) plans;
    ARRAY(struct served_group *) served_groups;
    size_t served;
};

static bool add_plan(struct replay *replay, const struct connection_group *group,
                     struct error *error)
{
    const struct replay_options *const options = replay->options;
    struct plan plan = {.group = group, .play = options->play};
    const struct selection scope = {group->lead, connection_group_has, .context = group};
    bool is_possible = false;

    plan.play.console = &replay->console;
    plan.play.faults.drop_at_us = NEVER;
    plan.play.bot.shows_output = true;
    plan.play.logs_commands = options->play.bot.command != NULL && group->run.failure[0] != '\0';
    if (!window_resolve(replay->tape, &scope, options->from, options->to, &plan.window, error))
        return false;
    /* A bug that depends on the seed needs all that came before it. */
    if (plan.play.bot.is_debugged) {
        plan.play.pause_at_us = plan.window.from_us;
        plan.window.from_us = 0;
    }
    for (size_t i = group->connections.count; i-- > 0;)
        is_possible |= excerpt_is_possible(&group->connections.items[i], plan.window, error);
    if (!is_possible ||
        (options->drop_at != NULL && !moment_resolve(replay->tape, &scope, options->drop_at,
                                                     &plan.play.faults.drop_at_us, error)))
        return false;
    ARRAY_PUSH(&replay->plans, plan);
    return true;
}

/* A group that lacks the window is passed over, unless that leaves none. */
static bool make_plans(struct replay *replay, struct error *error)
{
    const struct replay_options *const options = replay->options;
    const bool has_bot = options->play.bot.command != NULL;
    /* One client that was started elsewhere is one connection. */
    const struct connection_group_rules rules = {
        .is_for_a_bot = has_bot,
        .splits_runs = !has_bot && (options->serves_once || options->choice.connections != NULL),
    };
    struct error later;

    if (!connection_groups_choose(replay->tape, &options->choice, rules, &replay->groups, error))
        return false;
    if (has_bot && options->choice.connections != NULL && replay->groups.count > 1)
        return FAIL(error,
                    "those connections are not of one run; --together plays them to one bot");
    for (size_t i = 0; i < (has_bot || options->serves_once ? 1 : replay->groups.count); i++)
        add_plan(replay, &replay->groups.items[i], i == 0 ? error : &later);
    return replay->plans.count > 0;
}

static struct playback begin(const struct replay *replay, const struct plan *plan)
{
    const struct playback playback = playback_open(replay->tape, plan->group, plan->window);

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

/* Otherwise "the tape ended" would read as if the bug were gone. */
static void explain_recorded_failure(struct tape *tape, const struct plan *plan,
                                     struct bot_run *run)
{
    const struct match_rules rules = {.tolerance = USUAL_TOLERANCE};
    struct reference reference;

    if (interrupt_requested() || run->settings.is_derived ||
        plan->window.to_us != WHOLE_WINDOW.to_us)
        return;
    reference_open(&reference, tape, plan->group);
    struct group_differences differences = group_differences_find(
        (struct finding){.tape = tape, .group = plan->group, .rules = &rules}, &reference, run,
        NULL);
    group_differences_explain_recorded_failure(&differences, plan->group, &run->bot.notes);
    group_differences_free(&differences);
}

static bool play_to_own_bot(const struct replay *replay, bool *is_fine, struct error *error)
{
    const struct plan *const plan = &replay->plans.items[0];
    struct playback playback = begin(replay, plan);
    struct bot_run outcome;

    const bool ok = bot_run_play(&playback, &replay->options->endpoint, TIME_TO_EXIT_US,
                                 &plan->play, &outcome, error);
    log_clear_status();
    *is_fine = outcome.bot.failure.kind == FAILURE_NONE;
    for (size_t i = 0; *is_fine && i < outcome.results.count; i++)
        conclude(plan, &outcome.results.items[i], &outcome.bot.failure);
    if (*is_fine && plan->play.logs_commands)
        explain_recorded_failure(replay->tape, plan, &outcome);
    bot_outcome_keep_files(&outcome.bot, &outcome.bot.notes);
    buffer_flush(&outcome.bot.report, stderr);
    buffer_flush(&outcome.bot.notes, stderr);
    bot_run_free(&outcome);
    playback_close(&playback);
    return ok || interrupt_requested();
}

static void end_serving(struct served_group *served)
{
    struct bot_run run = {0};

    session_take_results(served->session, &run.bot, &run.results);
    for (size_t i = 0; i < run.results.count; i++)
        conclude(served->plan, &run.results.items[i], &run.bot.failure);
    bot_run_free(&run);
    session_free(served->session);
    playback_close(&served->playback);
    free(served);
}

static struct session *start_serving(void *context, size_t route, int fd)
{
    struct replay *const replay = context;

    if (replay->options->serves_once && replay->served > 0)
        return NULL;
    struct served_group *const served = xmalloc(sizeof *served);

    served->plan = &replay->plans.items[replay->served % replay->plans.count];
    served->playback = begin(replay, served->plan);
    served->session = session_new(&served->playback, &served->plan->play, NULL);
    if (!session_take_client(served->session, route, fd)) {
        end_serving(served);
        return NULL;
    }
    replay->served++;
    ARRAY_PUSH(&replay->served_groups, served);
    return served->session;
}

static bool serve(struct replay *replay, struct error *error)
{
    struct fake_server server = {&replay->console, start_serving, .context = replay};
    size_t routes = 1;

    for (size_t i = 0; i < replay->plans.count; i++)
        if (replay->plans.items[i].group->route_count > routes)
            routes = replay->plans.items[i].group->route_count;
    const bool ok = fake_server_listen(&server, &replay->options->endpoint, routes, error);
    for (size_t i = 0; ok && i < routes; i++)
        log_announce("listening on %s", address_format(&server.listeners.items[i].address).text);
    for (bool goes_on = ok; goes_on;) {
        fake_server_turn(&server);
        goes_on = !interrupt_requested();
        for (size_t i = replay->served_groups.count; i-- > 0;) {
            struct served_group *const served = replay->served_groups.items[i];

            if (goes_on && !session_is_over(served->session))
                continue;
            fake_server_remove(&server, served->session);
            end_serving(served);
            ARRAY_REMOVE(&replay->served_groups, i, 1);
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
    free((void *)replay.served_groups.items);
    free(replay.plans.items);
    connection_groups_free(&replay.groups);
    return ok;
}
