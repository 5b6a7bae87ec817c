#include "lib/bot/supervisor.h"

#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

/* Pogamut closes its socket at a fatal error, and exits two seconds later for each of its bots. */
static const int64_t TIME_TO_DIE_US = 4 * SECOND;
static const int64_t VIRTUAL_TIME_TO_DIE_US = 30 * SECOND;

/* A bot that has once needed its timers while busy will need them again. */
static const int64_t HOLD_AFTER_OVERRUN_US = 50 * MILLISECOND;
static const int64_t LOOK_AGAIN_US = 10 * MILLISECOND;

static void take_output(void *context, int stream, struct span line)
{
    struct supervisor *const supervisor = context;

    output_add(&supervisor->output, line);
    if (supervisor->last_sent != NULL)
        dialogue_printed(&supervisor->last_sent->dialogue, line);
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
                     .is_virtual = bot_controls(options) & CONTROL_VIRTUAL_TIME},
        .output = {.pattern = options->pattern},
        .listener = listener,
        .controls = bot_controls(options),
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

bool supervisor_adopt(struct supervisor *supervisor, struct bot_connection *connection)
{
    bot_connection_list *const connections = &supervisor->connections;
    bool is_known = false;

    for (size_t i = 0; i < connections->count; i++)
        is_known |= connections->items[i] == connection;
    if (!is_known)
        ARRAY_PUSH(connections, connection);
    if (connections->count > 1)
        connections->items[0]->has_siblings = connection->has_siblings = true;
    supervisor->first_left = NULL;
    lockstep_forget_busy_time(&supervisor->lockstep);
    if (bot_controls_connection(supervisor->bot, connection->fd))
        return true;
    lose_control(supervisor);
    return false;
}

static bool has_left_lately(const struct supervisor *supervisor)
{
    return supervisor->first_left != NULL &&
           bot_clock_elapsed_us(&supervisor->clock) - supervisor->left_at_us <=
               VIRTUAL_TIME_TO_DIE_US;
}

void supervisor_fail(struct supervisor *supervisor, struct failure failure,
                     const struct bot_connection *connection)
{
    if (supervisor->failure.kind != FAILURE_NONE)
        return;
    supervisor->failure = failure;
    supervisor->blamed = connection;
    if (connection == NULL && supervisor->connections.count > 0)
        supervisor->blamed = supervisor->last_sent != NULL ? supervisor->last_sent
                                                           : ARRAY_LAST(&supervisor->connections);
}

void supervisor_fail_as_stuck(struct supervisor *supervisor, int64_t waited_us, const char *awaited,
                              const struct bot_connection *connection)
{
    struct failure failure = {FAILURE_NEVER_CONNECTED, .waited_us = waited_us, .awaited = awaited};

    if (supervisor->connections.count > 0)
        failure.kind = lockstep_is_spinning(&supervisor->lockstep) ? FAILURE_SPUN : FAILURE_HUNG;
    supervisor_fail(supervisor, failure, connection);
}

static int64_t patience_us(const struct supervisor *supervisor)
{
    const struct bot_options *const options = &supervisor->options;

    if (supervisor->connections.count == 0)
        return options->connect_timeout_us;
    for (size_t i = 0; i < supervisor->connections.count; i++)
        if (supervisor->connections.items[i]->dialogue.conversation.batch > 0)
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

bool supervisor_is_ready(struct supervisor *supervisor, int64_t *retry_us)
{
    struct lockstep *const lockstep = &supervisor->lockstep;
    bool is_ready = true;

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

void supervisor_note_delivery(struct supervisor *supervisor, struct bot_connection *connection,
                              int64_t time_us)
{
    bot_clock_set(&supervisor->clock, time_us);
    bot_page(supervisor->bot)->is_playing =
        connection->dialogue.has_heard_init || connection->dialogue.conversation.batch > 0;
    if (connection->dialogue.bytes_sent == 0 ||
        time_us - supervisor->dismissed_at_us > TIME_TO_DIE_US)
        supervisor->is_dismissed = false;
    supervisor->last_sent = connection;
    connection->last_sent_us = time_us;
}

static bool has_player_left_lately(const struct supervisor *supervisor)
{
    return has_left_lately(supervisor) && lockstep_must_read(supervisor->first_left);
}

/* Of those that go at once, as at a crash, the one that was sent the last read is to blame. */
static void note_leaving(struct supervisor *supervisor, struct bot_connection *connection)
{
    const int64_t now_us = bot_clock_elapsed_us(&supervisor->clock);

    if (has_player_left_lately(supervisor) &&
        (now_us != supervisor->left_at_us || connection != supervisor->last_sent))
        return;
    supervisor->first_left = connection;
    supervisor->left_at_us = now_us;
}

void supervisor_note_close(struct supervisor *supervisor, struct bot_connection *connection,
                           enum side side)
{
    const bool was_open = !connection->is_closed_by_bot && !connection->is_closed_by_server;

    *(side == SIDE_CLIENT ? &connection->is_closed_by_bot : &connection->is_closed_by_server) =
        true;
    if (!was_open || supervisor->is_dismissed)
        return;
    if (side == SIDE_CLIENT) {
        note_leaving(supervisor, connection);
    } else if (!has_player_left_lately(supervisor) && !bot_has_ended(supervisor->bot)) {
        supervisor->is_dismissed = true;
        supervisor->dismissed_at_us = bot_clock_now_us(&supervisor->clock);
    }
}

bool supervisor_has_peers(const struct supervisor *supervisor)
{
    return bot_page(supervisor->bot)->peer_connected_at_us != 0;
}

/* One turn of a run that has no more reads. False if only something from outside could follow. */
static bool run_timers(struct supervisor *supervisor, int64_t until_us, int64_t deadline_us)
{
    struct pollfd messages = {bot_fd(supervisor->bot), POLLIN, 0};
    int64_t retry_us = 0;
    bool can_go_on = true;

    if (!(bot_controls(&supervisor->options) & CONTROL_VIRTUAL_TIME) ||
        lockstep_is_ready(&supervisor->lockstep, &retry_us)) {
        can_go_on = bot_clock_fire_timer(&supervisor->clock, until_us);
        retry_us = can_go_on ? 0 : clock_monotonic_us() + LOOK_AGAIN_US;
    }
    if (!can_go_on && supervisor->lockstep.is_virtual && deadline_us != NEVER)
        return false;
    const struct timespec pause =
        clock_timespec(clock_later(clock_earlier(retry_us, deadline_us) - clock_monotonic_us(), 0));
    ppoll(&messages, 1, &pause, NULL);
    bot_listen(supervisor->bot);
    return true;
}

static void judge_exit(struct supervisor *supervisor)
{
    struct failure *const failure = &supervisor->failure;
    const int status = bot_wait_status(supervisor->bot);

    if (supervisor->connections.count == 0) {
        supervisor_fail(supervisor, (struct failure){.kind = FAILURE_NEVER_CONNECTED}, NULL);
    } else if (status != 0 && !supervisor->is_dismissed &&
               (failure->kind == FAILURE_NONE || failure->kind == FAILURE_LEFT ||
                failure->kind == FAILURE_TOO_FEW_CONNECTIONS)) {
        failure->kind = FAILURE_NONE;
        supervisor_fail(supervisor, (struct failure){.kind = FAILURE_CRASHED},
                        has_player_left_lately(supervisor) ? supervisor->first_left : NULL);
    }
    failure->has_exited = true;
    failure->wait_status = status;
}

void supervisor_stop(struct supervisor *supervisor, int64_t grace_us)
{
    const enum failure_kind kind = supervisor->failure.kind;
    const bool is_stuck =
        kind == FAILURE_HUNG || kind == FAILURE_SPUN || kind == FAILURE_TOO_MANY_CONNECTIONS;
    const int64_t until_us = bot_clock_now_us(&supervisor->clock) + VIRTUAL_TIME_TO_DIE_US;

    if (kind != FAILURE_NONE)
        grace_us = 0;
    if (!is_stuck && !supervisor->lockstep.is_live && has_player_left_lately(supervisor))
        grace_us = clock_later(
            TIME_TO_DIE_US, supervisor->lockstep.is_virtual ? supervisor->options.timeout_us : 0);
    const int64_t deadline_us = clock_monotonic_us() + grace_us;
    bot_listen(supervisor->bot);
    while (!bot_has_ended(supervisor->bot) && !interrupt_requested() &&
           clock_monotonic_us() < deadline_us && run_timers(supervisor, until_us, deadline_us))
        continue;
    if (interrupt_requested())
        supervisor->failure = (struct failure){0};
    else if (bot_has_ended(supervisor->bot) && !is_stuck)
        judge_exit(supervisor);
    /* What it does at SIGTERM may take timers too. */
    bot_begin_stopping(supervisor->bot);
    while (bot_fd(supervisor->bot) >= 0)
        run_timers(supervisor, until_us + VIRTUAL_TIME_TO_DIE_US, NEVER);
}

void supervisor_append_report(const struct supervisor *supervisor, struct buffer *out)
{
    if (supervisor->failure.kind != FAILURE_NONE)
        failure_append_report(&supervisor->failure, supervisor->blamed, &supervisor->output, out);
}

void supervisor_free(struct supervisor *supervisor)
{
    if (supervisor == NULL)
        return;
    bot_free(supervisor->bot);
    output_free(&supervisor->output);
    free(supervisor->connections.items);
    free(supervisor);
}
