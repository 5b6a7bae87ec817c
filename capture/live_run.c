#include "capture/live_run.h"

#include <sys/random.h>
#include <sys/wait.h>

#include "capture/run_output.h"
#include "lib/util/log.h"
#include "lib/util/workers.h"

static const int64_t TIME_TO_DRAIN_US = SECOND;

struct live_run {
    struct live_run_options options;
    struct run row;
    struct supervisor *supervisor;
    struct run_output output;
    struct run_setup setup;
    bot_connection_list connections;
    struct bot_outcome outcome;
    int64_t last_close_us;
    int64_t ended_at_us;
    bool was_refused;
};

static void take_output(void *context, int stream, struct span line)
{
    run_output_add(context, stream, line);
}

static void record_event(void *recorder, const struct run_event *event)
{
    recorder_add_run_event(recorder, event);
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
    struct bot_launch launch = plan_launch(options);
    struct bot_options bot = *options->bot;

    bot.shows_output = true;
    *run = (struct live_run){
        .options = *options,
        .setup = run_setup_new(run_settings_new()),
        .row = {.start_us = launch.start_us,
                .clock_origin_us = launch.clock_origin_us,
                .seed = launch.seed,
                .controls = bot.controls},
        .output = {.recorder = options->recorder},
    };
    run->setup.settings.processors = (int64_t)workers_count_cores();
    bot_merge_settings(&bot, &run->setup.settings);
    launch.setup = &run->setup;
    launch.sink = (struct run_event_sink){record_event, options->recorder};
    run->supervisor =
        supervisor_start(&bot, &launch, (struct output_handler){take_output, &run->output}, error);
    if (run->supervisor == NULL) {
        free(run);
        return NULL;
    }
    recorder_begin_run(options->recorder, &run->row);
    run_write_settings(launch.sink, launch.start_us, &run->setup.settings);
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

    if (!supervisor_owns_socket(supervisor, client_fd))
        return NULL;
    struct bot_connection *const claimed = xmalloc(sizeof *claimed);
    *claimed = (struct bot_connection){client_fd, .number = (int64_t)run->connections.count + 1};
    ARRAY_PUSH(&run->connections, claimed);
    supervisor_adopt(supervisor, claimed);
    connection->run = RUN_IN_PROGRESS;
    connection->route = route - run->options.routes;
    connection->clock_origin_us =
        run->row.clock_origin_us + connection->start_us - supervisor_clock(supervisor)->offset_us;
    connection->seed = run->row.seed;
    connection->controls = supervisor_controls(supervisor);
    return claimed;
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

    for (size_t i = 0; i < run->connections.count; i++) {
        const struct bot_connection *const connection = run->connections.items[i];

        if (connection->traffic.has_heard_init)
            run_output_note_joining(&run->output);
        is_relaying |= connection->fd >= 0;
        is_playing |= !connection->is_closed_by_bot && !connection->is_closed_by_server;
    }
    if (supervisor_has_bot_ended(supervisor)) {
        if (run->ended_at_us == 0)
            run->ended_at_us = now_us;
        return !is_relaying || now_us - run->ended_at_us >= TIME_TO_DRAIN_US;
    }
    if (run->connections.count > 0)
        return supervisor_is_stuck(supervisor) ||
               (!is_playing && now_us - run->last_close_us >= run->options.bot->timeout_us);
    if (now_us - run->row.start_us < run->options.bot->connect_timeout_us)
        return false;
    supervisor_fail_as_stuck(supervisor, run->options.bot->connect_timeout_us, NULL, NULL);
    return true;
}

void live_run_stop(struct live_run *run)
{
    run->outcome = supervisor_stop(run->supervisor, 0);
    run_output_finish(&run->output);
    bot_outcome_describe_run(&run->outcome, &run->row);
    run->row.end_us = clock_monotonic_us();
    recorder_end_run(run->options.recorder, &run->row);
}

bool live_run_finish(struct live_run *run)
{
    const bot_connection_list *const connections = &run->connections;
    const bool is_fine = run->outcome.failure.kind == FAILURE_NONE && !run->was_refused;

    log_clear_status();
    buffer_flush(&run->outcome.report, stderr);
    buffer_flush(&run->outcome.notes, stderr);
    bot_outcome_free(&run->outcome);
    for (size_t i = 0; i < connections->count; i++) {
        bot_connection_free(connections->items[i]);
        free(connections->items[i]);
    }
    supervisor_free(run->supervisor);
    free((void *)connections->items);
    free(run);
    return is_fine;
}
