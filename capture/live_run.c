#include "capture/live_run.h"

#include <sys/random.h>
#include <sys/wait.h>

#include "capture/run_output.h"
#include "lib/util/log.h"

static const int64_t TIME_TO_DRAIN_US = SECOND;
static const int64_t LONGEST_CATCH_UP_US = 20 * MILLISECOND;
static const int64_t LONGEST_LAG_BEHIND_PEERS_US = 10 * MILLISECOND;
/* Something other than gbtape may wake the bot, which then sets timers. */
static const int64_t LONGEST_REST_US = 5 * MILLISECOND;

struct live_run {
    struct live_run_options options;
    struct run row;
    struct supervisor *supervisor;
    struct run_output output;
    int64_t behind_since_us; /* 0 while no timer is overdue */
    int64_t peer_contact_us; /* the latest that has been seen */
    int64_t last_close_us;
    int64_t ended_at_us;
    bool was_refused;
};

static void take_output(void *context, int stream, struct span line)
{
    run_output_add(context, stream, line);
}

static struct bot_launch plan_launch(const struct live_run_options *options)
{
    struct bot_launch launch = {
        .start_us = clock_monotonic_us(), .clock_origin_us = clock_unix_us(), .is_live = true};
    uint32_t seed = 0;

    launch.seed = getrandom(&seed, sizeof seed, 0) > 0 ? seed : launch.clock_origin_us;
    bot_apply_seed(options->bot, &launch.seed, &launch.clock_origin_us);
    for (size_t i = 0; i < options->route_count; i++) {
        if (i < ROUTE_KIND_COUNT)
            launch.addresses[i] = &options->routes[i].bound;
        bot_launch_redirect(&launch, &options->routes[i].bound, &options->routes[i].bound);
    }
    /* A bot that has the server's address built in is recorded all the same. */
    for (size_t i = 0; i < options->route_count; i++)
        for (size_t j = 0; j < options->routes[i].server_addresses.count; j++)
            bot_launch_redirect(&launch, &options->routes[i].server_addresses.items[j],
                                &options->routes[i].bound);
    return launch;
}

struct live_run *live_run_start(const struct live_run_options *options, struct error *error)
{
    struct live_run *const run = xmalloc(sizeof *run);
    const struct bot_launch launch = plan_launch(options);
    struct bot_options bot = *options->bot;

    bot.shows_output = true;
    *run = (struct live_run){
        .options = *options,
        .row = {.start_us = launch.start_us,
                .clock_origin_us = launch.clock_origin_us,
                .seed = launch.seed,
                .controls = bot.controls},
        .output = {.recorder = options->recorder, .keeps_passwords = options->keeps_passwords},
    };
    run->supervisor =
        supervisor_start(&bot, &launch, (struct output_handler){take_output, &run->output}, error);
    if (run->supervisor == NULL) {
        free(run);
        return NULL;
    }
    recorder_begin_run(options->recorder, &run->row);
    return run;
}

struct supervisor *live_run_supervisor(const struct live_run *run)
{
    return run->supervisor;
}

struct bot_connection *live_run_claim(struct live_run *run, const struct route *route,
                                      int client_fd, struct connection *connection)
{
    struct supervisor *const supervisor = run->supervisor;

    if (!bot_owns_connection(supervisor->bot, client_fd))
        return NULL;
    struct bot_connection *const claimed = xmalloc(sizeof *claimed);
    *claimed =
        (struct bot_connection){client_fd, .number = (int64_t)supervisor->connections.count + 1};
    supervisor_adopt(supervisor, claimed);
    connection->run = RUN_IN_PROGRESS;
    connection->route = route - run->options.routes;
    connection->clock_origin_us =
        run->row.clock_origin_us + connection->start_us - supervisor->clock.offset_us;
    connection->seed = run->row.seed;
    connection->controls = supervisor->controls;
    return claimed;
}

/* From now on the bot's clock runs on from where it stands. */
static void slip(struct live_run *run, int64_t now_us)
{
    const struct run_event event = {.time_us = now_us,
                                    .kind = RUN_SLIP,
                                    .amount = now_us - bot_clock_now_us(&run->supervisor->clock)};

    if (event.amount <= 0)
        return;
    bot_clock_slip(&run->supervisor->clock, event.amount);
    recorder_add_run_event(run->options.recorder, &event);
}

/* Catching up would bring a timeout on before the other server has had its time to answer. */
static bool lags_behind_peer(struct live_run *run)
{
    const struct shared_page *const page = bot_page(run->supervisor->bot);
    const int64_t known_us = run->peer_contact_us;

    run->peer_contact_us = clock_later(
        known_us, clock_later(page->peer_connected_at_us, shared_page_peer_asked_at_us(page)));
    return run->peer_contact_us > known_us &&
           run->peer_contact_us - bot_clock_now_us(&run->supervisor->clock) >
               LONGEST_LAG_BEHIND_PEERS_US;
}

bool live_run_fire_timer(struct live_run *run, int64_t now_us)
{
    /* A bot whose timers cost more than the time between them would never get another read. */
    const bool cannot_catch_up = run->behind_since_us != 0 &&
                                 now_us - run->behind_since_us > LONGEST_CATCH_UP_US &&
                                 bot_clock_next_timer_us(&run->supervisor->clock) <= now_us;

    if (run->supervisor->lockstep.is_virtual && (lags_behind_peer(run) || cannot_catch_up))
        slip(run, now_us);
    if (!bot_clock_fire_timer(&run->supervisor->clock, now_us)) {
        run->behind_since_us = 0;
        return false;
    }
    if (run->behind_since_us == 0)
        run->behind_since_us = now_us;
    return true;
}

int64_t live_run_rest(struct live_run *run, int64_t now_us)
{
    struct supervisor *const supervisor = run->supervisor;

    if (supervisor->lockstep.is_virtual && supervisor_has_peers(supervisor))
        bot_clock_set(&supervisor->clock, now_us);
    return clock_earlier(bot_clock_next_timer_us(&supervisor->clock), now_us + LONGEST_REST_US);
}

void live_run_note_close(struct live_run *run, struct bot_connection *connection, enum side side,
                         const char *ending)
{
    if (!connection->is_closed_by_bot && !connection->is_closed_by_server) {
        run->last_close_us = clock_monotonic_us();
        run->was_refused = strcmp(ending, ENDING_REFUSED) == 0;
    }
    supervisor_note_close(run->supervisor, connection, side);
}

bool live_run_is_over(struct live_run *run)
{
    struct supervisor *const supervisor = run->supervisor;
    const int64_t now_us = clock_monotonic_us();
    bool is_relaying = false;
    bool is_playing = false;

    for (size_t i = 0; i < supervisor->connections.count; i++) {
        const struct bot_connection *const connection = supervisor->connections.items[i];

        is_relaying |= connection->fd >= 0;
        is_playing |= !connection->is_closed_by_bot && !connection->is_closed_by_server;
    }
    if (bot_has_ended(supervisor->bot)) {
        if (run->ended_at_us == 0)
            run->ended_at_us = now_us;
        return !is_relaying || now_us - run->ended_at_us >= TIME_TO_DRAIN_US;
    }
    if (supervisor->connections.count > 0)
        return supervisor->detector.is_stuck ||
               (!is_playing && now_us - run->last_close_us >= supervisor->options.timeout_us);
    if (now_us - run->row.start_us < supervisor->options.connect_timeout_us)
        return false;
    supervisor_fail_as_stuck(supervisor, supervisor->options.connect_timeout_us, NULL, NULL);
    return true;
}

void live_run_stop(struct live_run *run)
{
    const struct failure *const failure = &run->supervisor->detector.failure;
    struct buffer summary = {0};
    const char *ending = ENDING_STOPPED;

    supervisor_stop(run->supervisor, 0);
    run_output_finish(&run->output);
    if (failure->has_exited) {
        const bool was_killed = WIFSIGNALED(failure->wait_status);

        ending = was_killed ? ENDING_SIGNAL : ENDING_EXIT;
        run->row.status =
            was_killed ? WTERMSIG(failure->wait_status) : WEXITSTATUS(failure->wait_status);
    }
    if (failure->kind != FAILURE_NONE)
        failure_append_summary(failure, &summary);
    span_copy(span_of(ending), run->row.ending, sizeof run->row.ending);
    span_copy(buffer_span(&summary), run->row.failure, sizeof run->row.failure);
    run->row.end_us = clock_monotonic_us();
    run->row.controls = run->supervisor->controls;
    recorder_end_run(run->options.recorder, &run->row);
    buffer_free(&summary);
}

bool live_run_finish(struct live_run *run)
{
    const bot_connection_list *const connections = &run->supervisor->connections;
    const bool is_fine =
        run->supervisor->detector.failure.kind == FAILURE_NONE && !run->was_refused;
    struct buffer report = {0};

    log_clear_status();
    detector_append_report(&run->supervisor->detector, &report);
    buffer_append(&report, buffer_span(&run->supervisor->detector.notes));
    buffer_flush(&report, stderr);
    buffer_free(&report);
    for (size_t i = 0; i < connections->count; i++) {
        bot_connection_free(connections->items[i]);
        free(connections->items[i]);
    }
    supervisor_free(run->supervisor);
    free(run);
    return is_fine;
}
