/* Starts the bot, and keeps the parts of the supervisor told of its traffic. */
#include "lib/bot/supervisor.h"

#include "lib/bot/failure/lost_control.h"
#include "lib/bot/supervisor_state.h"
#include "lib/util/log.h"

static void take_output(void *context, int stream, struct span line)
{
    struct supervisor *const supervisor = context;

    detector_note_output(&supervisor->detector, stream, line);
    for (size_t i = 0; i < supervisor->connections.count; i++)
        if (supervisor->connections.items[i] == supervisor->detector.last_sent)
            traffic_summary_printed(&supervisor->connections.items[i]->traffic, line);
    if (supervisor->listener.take != NULL)
        supervisor->listener.take(supervisor->listener.context, stream, line);
}

struct supervisor *supervisor_start(const struct bot_options *options,
                                    const struct bot_launch *launch, struct output_handler listener,
                                    struct error *error)
{
    struct supervisor *const supervisor = xmalloc(sizeof *supervisor);
    struct bot *const bot =
        bot_start(options, launch, (struct output_handler){take_output, supervisor}, error);

    if (bot == NULL) {
        free(supervisor);
        return NULL;
    }
    *supervisor = (struct supervisor){
        .options = *options,
        .bot = bot,
        .clock = {.bot = bot,
                  .start_us = launch->start_us,
                  .offset_us = launch->start_us,
                  .setup = launch->setup},
        .lockstep = {.options = &supervisor->options,
                     .connections = &supervisor->connections,
                     .clock = &supervisor->clock,
                     .is_live = launch->is_live,
                     .is_virtual = options->controls & CONTROL_VIRTUAL_TIME},
        .detector = {.connections = &supervisor->connections, .clock = &supervisor->clock},
        .live = {.lockstep = &supervisor->lockstep,
                 .sink = launch->sink,
                 .start_us = launch->start_us},
        .setup = launch->setup,
        .listener = listener,
        .controls = options->controls,
        .ready_at_us = launch->start_us,
    };
    if (options->pattern == NULL ||
        output_set_pattern(&supervisor->detector.output, options->pattern, error))
        return supervisor;
    supervisor_free(supervisor);
    return NULL;
}

int supervisor_fd(const struct supervisor *supervisor)
{
    return supervisor != NULL ? bot_fd(supervisor->bot) : -1;
}

void supervisor_listen(struct supervisor *supervisor)
{
    if (supervisor != NULL)
        bot_listen(supervisor->bot);
}

bool supervisor_has_bot_ended(const struct supervisor *supervisor)
{
    return supervisor != NULL && bot_has_ended(supervisor->bot);
}

pid_t supervisor_root_process(const struct supervisor *supervisor)
{
    return supervisor != NULL ? bot_root(supervisor->bot) : 0;
}

bool supervisor_owns_socket(const struct supervisor *supervisor, int fd)
{
    return supervisor != NULL && bot_owns_connection(supervisor->bot, fd);
}

static void lose_control(struct supervisor *supervisor, int fd)
{
    struct buffer cause = {0};

    if (supervisor->controls & (CONTROL_CLOCK | CONTROL_RANDOM)) {
        lost_control_explain(supervisor->bot, fd, &cause);
        log_warning("the bot's clock and random bytes are beyond gbtape's control, so its runs may "
                    "differ: %s",
                    buffer_text(&cause));
    }
    buffer_free(&cause);
    supervisor->controls = 0;
    supervisor->lockstep.is_virtual = false;
    idle_watch_expect_real_sleeps(bot_watch(supervisor->bot));
}

void supervisor_adopt(struct supervisor *supervisor, struct bot_connection *connection)
{
    if (supervisor == NULL)
        return;
    bot_connection_list *const connections = &supervisor->connections;
    bool is_known = false;

    for (size_t i = 0; i < connections->count; i++)
        is_known |= connections->items[i] == connection;
    /* A bot that connects and closes for ever gets no more time by it. */
    if (!is_known) {
        ARRAY_PUSH(connections, connection);
        lockstep_forget_busy_time(&supervisor->lockstep);
    }
    if (connections->count > 1)
        connections->items[0]->has_siblings = connection->has_siblings = true;
    if (!bot_controls_connection(supervisor->bot, connection->fd))
        lose_control(supervisor, connection->fd);
}

bool supervisor_has_bot_connected(const struct supervisor *supervisor)
{
    return supervisor != NULL && supervisor->connections.count > 0;
}

/* A team's batches come in rounds, so it is measured by those of its first player. */
static void measure_cpu_time(struct supervisor *supervisor, const struct bot_connection *connection)
{
    struct idle_watch *const watch = bot_watch(supervisor->bot);
    const int64_t batch = connection->traffic.frames.ended_batches;
    const struct bot_connection *measured = NULL;

    for (size_t i = 0; measured == NULL && i < supervisor->connections.count; i++) {
        const struct bot_connection *const other = supervisor->connections.items[i];

        if (bot_connection_is_of_player(other) && !other->is_closed_by_bot &&
            !other->is_closed_by_server)
            measured = other;
    }
    if (connection != measured || batch == supervisor->cpu.batch)
        return;
    if (!supervisor_is_in_lockstep(supervisor))
        idle_watch_list_threads(watch);
    cpu_meter_read(&supervisor->cpu, batch, idle_watch_cpu_us(watch), connection->last_sent_us);
}

void supervisor_note_delivery(struct supervisor *supervisor, struct bot_connection *connection,
                              int64_t time_us)
{
    if (supervisor == NULL)
        return;
    if (!supervisor->lockstep.is_live)
        measure_cpu_time(supervisor, connection);
    bot_clock_set(&supervisor->clock, supervisor->lockstep.is_live
                                          ? live_turns_note_read(&supervisor->live, time_us,
                                                                 connection->read_waits_since_us)
                                          : time_us);
    bot_page(supervisor->bot)->is_playing =
        connection->traffic.has_heard_init || connection->traffic.frames.batch > 0;
    detector_note_delivery(&supervisor->detector, connection, time_us);
    supervisor->progress.real_us = 0;
}

void supervisor_note_commands(struct supervisor *supervisor, struct bot_connection *connection)
{
    if (supervisor != NULL)
        detector_note_commands(&supervisor->detector, connection);
}

void supervisor_note_close(struct supervisor *supervisor, struct bot_connection *connection,
                           enum side side)
{
    const bool was_open = !connection->is_closed_by_bot && !connection->is_closed_by_server;
    struct failure silence;

    *(side == SIDE_CLIENT ? &connection->is_closed_by_bot : &connection->is_closed_by_server) =
        true;
    if (supervisor == NULL || !was_open)
        return;
    if (supervisor->lockstep.is_live && side == SIDE_SERVER)
        live_turns_note_close(&supervisor->live);
    /* What it has printed so far must not be excused by the close. */
    bot_listen(supervisor->bot);
    /* A thread that only reads may leave at the end of the match, before the server closes. */
    if ((side == SIDE_SERVER || connection->traffic.silence.is_paused) &&
        !supervisor->options.is_debugged &&
        detector_find_silence(&supervisor->detector, connection, &silence))
        supervisor_fail_with_stacks(supervisor, silence, connection);
    detector_note_close(&supervisor->detector, connection, side);
}

void supervisor_fail(struct supervisor *supervisor, enum failure_kind kind,
                     const struct bot_connection *connection)
{
    if (supervisor != NULL)
        detector_fail(&supervisor->detector, (struct failure){.kind = kind}, connection);
}

bool supervisor_has_failed(const struct supervisor *supervisor)
{
    return supervisor != NULL && supervisor->detector.failure.kind != FAILURE_NONE;
}

bool supervisor_is_stuck(const struct supervisor *supervisor)
{
    return supervisor != NULL && supervisor->detector.is_stuck;
}

void supervisor_free(struct supervisor *supervisor)
{
    if (supervisor == NULL)
        return;
    bot_free(supervisor->bot);
    detector_free(&supervisor->detector);
    free(supervisor->connections.items);
    free(supervisor);
}
