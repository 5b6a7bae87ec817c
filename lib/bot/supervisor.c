#include "lib/bot/supervisor.h"

#include <inttypes.h>

#include "lib/bot/failure/stacks.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* In real time, for a bot that may be crashing, or printing why. */
static const int64_t TIME_TO_DIE_US = 4 * SECOND;
static const int64_t TIME_TO_PRINT_US = SECOND / 2;

/* A bot that has once needed its timers while busy will need them again. */
static const int64_t HOLD_AFTER_OVERRUN_US = 50 * MILLISECOND;
static const int64_t LOOK_AGAIN_US = 10 * MILLISECOND;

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
        .clock = {.bot = bot, .offset_us = launch->start_us, .slips = launch->slips},
        .lockstep = {.options = &supervisor->options,
                     .connections = &supervisor->connections,
                     .clock = &supervisor->clock,
                     .is_live = launch->is_live,
                     .is_virtual = options->controls & CONTROL_VIRTUAL_TIME},
        .detector = {&supervisor->connections, &supervisor->clock,
                     .output.pattern = options->pattern},
        .listener = listener,
        .controls = options->controls,
        .ready_at_us = launch->start_us,
    };
    return supervisor;
}

static void lose_control(struct supervisor *supervisor)
{
    if (supervisor->controls & (CONTROL_CLOCK | CONTROL_RANDOM))
        log_warning("the bot's clock and random bytes are beyond gbtape's control, so its runs may "
                    "differ; it is a static or Go program, or runs as another user or in a "
                    "container");
    supervisor->controls = 0;
    supervisor->lockstep.is_virtual = false;
    idle_watch_expect_real_sleeps(bot_watch(supervisor->bot));
}

void supervisor_adopt(struct supervisor *supervisor, struct bot_connection *connection)
{
    bot_connection_list *const connections = &supervisor->connections;
    bool is_known = false;

    for (size_t i = 0; i < connections->count; i++)
        is_known |= connections->items[i] == connection;
    if (!is_known)
        ARRAY_PUSH(connections, connection);
    if (connections->count > 1)
        connections->items[0]->has_siblings = connection->has_siblings = true;
    lockstep_forget_busy_time(&supervisor->lockstep);
    if (!bot_controls_connection(supervisor->bot, connection->fd))
        lose_control(supervisor);
}

/* One turn of a run that has no more reads. False if only something from outside could follow. */
static bool run_timers(struct supervisor *supervisor, int64_t until_us, int64_t deadline_us)
{
    struct pollfd messages = {bot_fd(supervisor->bot), POLLIN, 0};
    struct lockstep *const lockstep = &supervisor->lockstep;
    int64_t retry_us = clock_monotonic_us() + LOOK_AGAIN_US;

    if ((supervisor->options.controls & CONTROL_VIRTUAL_TIME) &&
        lockstep_is_quiet(lockstep, &retry_us)) {
        if (bot_clock_fire_timer(&supervisor->clock, until_us))
            return true;
        if (lockstep->is_virtual && deadline_us != NEVER)
            return false;
    }
    const struct timespec pause =
        clock_timespec(clock_later(clock_earlier(retry_us, deadline_us) - clock_monotonic_us(), 0));
    ppoll(&messages, 1, &pause, NULL);
    bot_listen(supervisor->bot);
    return true;
}

/* Until it has ended or has nothing to do by that tape time, for at most that much real time. */
static void let_run(struct supervisor *supervisor, int64_t until_us, int64_t patience_us)
{
    const int64_t deadline_us = clock_monotonic_us() + patience_us;

    bot_listen(supervisor->bot);
    while (!bot_has_ended(supervisor->bot) && clock_monotonic_us() < deadline_us &&
           (!interrupt_requested() || supervisor->detector.takes_stacks) &&
           run_timers(supervisor, until_us, deadline_us))
        continue;
}

static void fail_with_stacks(struct supervisor *supervisor, struct failure failure,
                             const struct bot_connection *connection)
{
    struct failure_detector *const detector = &supervisor->detector;

    bot_listen(supervisor->bot);
    const bool is_first = detector->failure.kind == FAILURE_NONE;
    detector_fail(detector, failure, connection);
    if (!is_first || supervisor->options.skips_stacks || failure.kind == FAILURE_NEVER_CONNECTED ||
        !stacks_request(bot_root(supervisor->bot)))
        return;
    detector->takes_stacks = true;
    let_run(supervisor, 0, TIME_TO_PRINT_US * 2);
    detector->takes_stacks = false;
}

void supervisor_fail_as_stuck(struct supervisor *supervisor, int64_t waited_us, const char *awaited,
                              const struct bot_connection *connection)
{
    struct failure failure = {FAILURE_NEVER_CONNECTED, .waited_us = waited_us, .awaited = awaited};

    if (supervisor->connections.count > 0)
        failure.kind = lockstep_is_spinning(&supervisor->lockstep) ? FAILURE_SPUN : FAILURE_HUNG;
    fail_with_stacks(supervisor, failure, connection);
}

static int64_t patience_us(const struct supervisor *supervisor)
{
    const struct bot_options *const options = &supervisor->options;

    if (supervisor->connections.count == 0)
        return options->connect_timeout_us;
    for (size_t i = 0; i < supervisor->connections.count; i++)
        if (supervisor->connections.items[i]->traffic.frames.batch > 0)
            return options->timeout_us;
    return clock_later(options->connect_timeout_us, options->timeout_us);
}

static void check_for_unread_input(struct supervisor *supervisor)
{
    for (size_t i = 0; i < supervisor->connections.count; i++) {
        const struct bot_connection *const connection = supervisor->connections.items[i];

        if (connection->is_behind &&
            lockstep_behind_us(&supervisor->lockstep, connection) >= patience_us(supervisor))
            supervisor_fail_as_stuck(supervisor, patience_us(supervisor), NULL, connection);
    }
}

static int64_t longest_hold_us(const struct supervisor *supervisor)
{
    if (supervisor->has_overrun)
        return HOLD_AFTER_OVERRUN_US;
    if (supervisor->lockstep.is_live && supervisor->connections.count > 0)
        return supervisor->options.timeout_us / 2;
    return patience_us(supervisor) / 2;
}

/* Live, the game does not wait. In a replay, a busy thread may be waiting for a timer's signal. */
static bool overrun(struct supervisor *supervisor, int64_t busy_us)
{
    const bool is_live = supervisor->lockstep.is_live;

    idle_watch_list_threads(bot_watch(supervisor->bot));
    if (!lockstep_is_spinning(&supervisor->lockstep) ||
        (!is_live && !bot_clock_fire_timer(&supervisor->clock, supervisor->ready_at_us + busy_us)))
        return is_live;
    if (is_live && !supervisor->has_overrun)
        log_warning("the bot does not fall idle, so it plays on without lockstep; a replay may "
                    "differ from this run");
    supervisor->has_overrun = true;
    supervisor->controls &= ~(CONTROL_LOCKSTEP | CONTROL_VIRTUAL_TIME);
    return is_live;
}

static void count_rounds(struct supervisor *supervisor)
{
    enum { BATCHES_TO_JOIN = 2 };
    struct thread_history *const history = idle_watch_history(bot_watch(supervisor->bot));
    bool is_joining = false;

    history->round = 0;
    for (size_t i = 0; i < supervisor->connections.count; i++) {
        const int64_t batch = supervisor->connections.items[i]->traffic.frames.batch;

        history->round += batch;
        is_joining |= batch > 0 && batch <= BATCHES_TO_JOIN &&
                      !supervisor->connections.items[i]->is_closed_by_bot &&
                      supervisor->connections.items[i]->traffic.has_heard_init;
    }
    if (is_joining)
        supervisor->joined_round = history->round + 1;
}

bool supervisor_is_ready(struct supervisor *supervisor, int64_t *retry_us)
{
    struct lockstep *const lockstep = &supervisor->lockstep;
    bool is_ready = true;

    count_rounds(supervisor);
    if (supervisor->options.controls & CONTROL_LOCKSTEP)
        is_ready = lockstep_is_ready(lockstep, retry_us);
    else if (lockstep->is_live)
        lockstep_check_input(lockstep);
    check_for_unread_input(supervisor);
    if (is_ready)
        return true;

    const int64_t busy_us = lockstep_busy_us(lockstep);
    if (!lockstep->is_live && busy_us >= patience_us(supervisor))
        supervisor_fail_as_stuck(supervisor, patience_us(supervisor), NULL, NULL);
    if (busy_us >= longest_hold_us(supervisor))
        return overrun(supervisor, busy_us);
    supervisor->ready_at_us = bot_clock_now_us(&supervisor->clock);
    return false;
}

static void begin_burst(const struct supervisor *supervisor, struct bot_connection *connection)
{
    connection->burst_start.time_us = bot_clock_elapsed_us(&supervisor->clock);
    connection->burst_start.commands = connection->traffic.commands_heard;
    connection->burst_start.bytes = connection->traffic.bytes_heard;
}

void supervisor_note_delivery(struct supervisor *supervisor, struct bot_connection *connection,
                              int64_t time_us)
{
    bot_clock_set(&supervisor->clock, time_us);
    bot_page(supervisor->bot)->is_playing =
        connection->traffic.has_heard_init || connection->traffic.frames.batch > 0;
    detector_note_delivery(&supervisor->detector, connection, time_us);
    idle_watch_history(bot_watch(supervisor->bot))->timer_thread = 0;
    connection->last_sent_us = time_us;
    begin_burst(supervisor, connection);
}

void supervisor_note_commands(struct supervisor *supervisor, struct bot_connection *connection)
{
    struct traffic_summary *const traffic = &connection->traffic;

    if (traffic->commands_heard - connection->burst_start.commands > FLOOD_COMMANDS ||
        traffic->bytes_heard - connection->burst_start.bytes > FLOOD_BYTES)
        detector_fail(&supervisor->detector, (struct failure){.kind = FAILURE_FLOODED}, connection);
    if (bot_clock_elapsed_us(&supervisor->clock) - connection->burst_start.time_us >= SECOND)
        begin_burst(supervisor, connection);
    if (traffic->actions_heard == connection->actions_noted)
        return;
    connection->actions_noted = traffic->actions_heard;
    count_rounds(supervisor);
    silence_note_command(&traffic->silence, &traffic->frames,
                         idle_watch_history(bot_watch(supervisor->bot))->round);
}

static void check_for_silence(struct supervisor *supervisor,
                              const struct bot_connection *connection)
{
    const struct silence *const silence = &connection->traffic.silence;
    struct buffer *const notes = &supervisor->detector.notes;

    if (!connection->traffic.has_heard_init || !silence_is_unusual(silence) ||
        supervisor->detector.is_stuck || supervisor->options.is_debugged)
        return;
    if (silence_has_cause(silence, idle_watch_history(bot_watch(supervisor->bot)),
                          supervisor->joined_round, supervisor->connections.count)) {
        fail_with_stacks(supervisor,
                         (struct failure){FAILURE_SILENT, .silent_batches = silence->batches},
                         connection);
        return;
    }
    buffer_printf(notes,
                  "  Note: it sent nothing in the last %" PRId64 " batches; its last command was ",
                  silence->batches);
    bot_connection_append_last_command_place(connection, notes);
    buffer_printf(notes, ".\n");
}

void supervisor_note_close(struct supervisor *supervisor, struct bot_connection *connection,
                           enum side side)
{
    const bool was_open = !connection->is_closed_by_bot && !connection->is_closed_by_server;

    *(side == SIDE_CLIENT ? &connection->is_closed_by_bot : &connection->is_closed_by_server) =
        true;
    if (!was_open)
        return;
    /* What it printed before is judged as things stood before. */
    bot_listen(supervisor->bot);
    /* A reader may leave at the end of the match, before the server closes. */
    if (side == SIDE_SERVER || connection->traffic.silence.is_paused)
        check_for_silence(supervisor, connection);
    detector_note_close(&supervisor->detector, connection, side);
}

bool supervisor_has_peers(const struct supervisor *supervisor)
{
    return bot_page(supervisor->bot)->peer_connected_at_us != 0;
}

void supervisor_watch_after_drop(struct supervisor *supervisor)
{
    const int64_t timeout_us = supervisor->options.timeout_us;
    const int64_t deadline_us = clock_monotonic_us() + timeout_us;

    if (supervisor->detector.failure.kind != FAILURE_NONE || !supervisor->lockstep.is_virtual)
        return;
    supervisor->detector.was_dropped = true;
    let_run(supervisor, bot_clock_now_us(&supervisor->clock), timeout_us);
    if (clock_monotonic_us() >= deadline_us && !supervisor->options.is_debugged)
        fail_with_stacks(supervisor, (struct failure){FAILURE_SPUN, .waited_us = timeout_us}, NULL);
}

static void await_exit(struct supervisor *supervisor, int64_t grace_us)
{
    const struct failure_detector *const detector = &supervisor->detector;
    const bool is_virtual = supervisor->lockstep.is_virtual;
    const int64_t now_us = bot_clock_now_us(&supervisor->clock);
    const int64_t long_us = is_virtual ? supervisor->options.timeout_us : 0;

    if (detector->is_stuck || supervisor->lockstep.is_live)
        let_run(supervisor, now_us, 0);
    else if (detector->failure.kind == FAILURE_THREW || detector->failure.kind == FAILURE_MATCHED)
        let_run(supervisor, now_us, clock_later(long_us, TIME_TO_PRINT_US));
    else if (detector_has_player_left(detector))
        let_run(supervisor, now_us + VIRTUAL_TIME_TO_DIE_US, clock_later(long_us, TIME_TO_DIE_US));
    else if (detector->failure.kind == FAILURE_NONE)
        let_run(supervisor, now_us + VIRTUAL_TIME_TO_DIE_US,
                supervisor->options.is_debugged ? clock_later(long_us, grace_us) : grace_us);
    /* Its user ends a debugger. */
    while (supervisor->options.is_debugged && bot_page(supervisor->bot)->has_debugger &&
           !bot_has_ended(supervisor->bot) && !interrupt_requested())
        run_timers(supervisor, now_us + VIRTUAL_TIME_TO_DIE_US, NEVER);
}

void supervisor_stop(struct supervisor *supervisor, int64_t grace_us)
{
    await_exit(supervisor, grace_us);
    if (bot_has_ended(supervisor->bot) && !interrupt_requested())
        detector_note_exit(&supervisor->detector, bot_wait_status(supervisor->bot));
    supervisor->detector.is_being_stopped = true;
    bot_begin_stopping(supervisor->bot);
    /* What it does at SIGTERM may take timers too. */
    const int64_t until_us = bot_clock_now_us(&supervisor->clock) + VIRTUAL_TIME_TO_DIE_US;
    while (bot_fd(supervisor->bot) >= 0)
        run_timers(supervisor, until_us, NEVER);
    detector_conclude(&supervisor->detector);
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
