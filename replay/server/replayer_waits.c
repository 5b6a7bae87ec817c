#include "replay/server/replayer_waits.h"

#include "lib/util/clock.h"
#include "lib/util/log.h"

static const int64_t WAIT_WORTH_MENTIONING_US = SECOND / 2;
static const int64_t PATIENCE_FOR_INFERRED_COMMAND_US = 3 * SECOND;
/* A bot that says something else than the tape has chosen otherwise, and is at no breakpoint. */
static const int64_t PATIENCE_WITH_OTHER_CHOICES_US = SECOND / 4;
/* Real, once its virtual time is up: only a program that is beyond control can still wake it. */
static const int64_t PATIENCE_AFTER_TIMERS_US = 2 * SECOND;
static const int64_t LOOK_AGAIN_US = 5 * MILLISECOND;

static const char *awaited_command(const struct replayer *replayer)
{
    if (replayer->wait.need != NEEDS_COMMAND)
        return NULL;
    return replayer->wait.expected.command != GB_UNKNOWN
               ? message_type_name(replayer->wait.expected.command)
               : "command";
}

/* Only for a replayer that needs a command. */
static struct awaited_commands *awaited_of(const struct replayer *replayer)
{
    return replayer->source->calls->awaited(replayer->source);
}

bool replayer_can_do_without(const struct replayer *replayer)
{
    const struct awaited_command *const expected = &replayer->wait.expected;

    /* Nothing is lost with a connection that the server refused. */
    if (replayer->wait.need == NEEDS_CONNECTION)
        return replayer->source->connection.bytes == 0 &&
               supervisor_has_bot_connected(replayer->supervisor);
    return replayer->wait.need == NEEDS_COMMAND &&
           (expected->is_inferred || (!expected->is_handshake && awaited_of(replayer)->has_heard));
}

static int64_t patience_us(const struct replayer *replayer, bool is_real)
{
    const struct play_options *const options = replayer->options;

    if (replayer_can_do_without(replayer))
        return replayer->wait.expected.is_inferred ? PATIENCE_FOR_INFERRED_COMMAND_US
                                                   : PATIENCE_WITH_OTHER_CHOICES_US;
    if (!replayer->client.is_own_bot)
        return NEVER / 2;
    if (replayer->wait.need == NEEDS_READING)
        return options->bot.timeout_us;
    return is_real && options->handshake_timeout_us > 0 &&
                   supervisor_has_bot_connected(replayer->supervisor)
               ? options->handshake_timeout_us
               : options->bot.connect_timeout_us;
}

bool replayer_begin_wait(struct replayer *replayer, int64_t time_us)
{
    struct awaited_command expected = {0};
    const enum replayer_need need = replayer_need(replayer, &expected);

    if (need != NEEDS_NOTHING)
        replayer->wait = (struct replayer_wait){
            need, need == NEEDS_COMMAND ? expected : (struct awaited_command){0}, time_us,
            .since_real_us = clock_monotonic_us()};
    return need != NEEDS_NOTHING;
}

static void mention(struct replayer *replayer)
{
    const struct console *const console = replayer->options->console;
    struct replayer_wait *const wait = &replayer->wait;
    const bool can_skip = !wait->expected.is_handshake && console != NULL && console->fd >= 0;

    if (wait->is_mentioned || replayer->options->is_quiet ||
        (!(wait->expected.is_handshake && !replayer->client.is_own_bot) &&
         clock_monotonic_us() < wait->since_real_us + WAIT_WORTH_MENTIONING_US))
        return;
    wait->is_mentioned = true;
    log_note("waiting for the bot's %s%s", awaited_command(replayer),
             can_skip ? "; s skips it, l stops all such waiting" : "");
}

static bool is_overdue(const struct replayer *replayer, int64_t time_us)
{
    return (supervisor_has_virtual_time(replayer->supervisor)
                ? time_us - replayer->wait.since_us
                : clock_monotonic_us() - replayer->wait.since_real_us) >=
           patience_us(replayer, false);
}

static void review_awaited_command(struct replayer *replayer, int64_t time_us)
{
    struct console *const console = replayer->options->console;

    mention(replayer);
    if ((console != NULL && (console->wants_to_skip ||
                             (console->stops_awaiting && !replayer->wait.expected.is_handshake))) ||
        (replayer_can_do_without(replayer) &&
         (replayer->client.has_closed || is_overdue(replayer, time_us))))
        awaited_commands_waive(awaited_of(replayer), &replayer->wait.expected);
    else if (replayer->client.has_closed)
        replayer_listen(replayer, POLLHUP);
}

static bool still_has_need(struct replayer *replayer)
{
    struct awaited_command expected = {0};

    return replayer->state != REPLAYER_DONE &&
           replayer_need(replayer, &expected) == replayer->wait.need &&
           (replayer->wait.need != NEEDS_COMMAND ||
            expected.command == replayer->wait.expected.command);
}

bool replayer_end_wait(struct replayer *replayer, int64_t time_us)
{
    const struct replayer_wait wait = replayer->wait;

    if (wait.need == NEEDS_COMMAND && still_has_need(replayer))
        review_awaited_command(replayer, time_us);
    else if (replayer_can_do_without(replayer) && still_has_need(replayer) &&
             is_overdue(replayer, time_us))
        replayer_stop(replayer);
    if (still_has_need(replayer))
        return false;
    replayer->wait.need = NEEDS_NOTHING;
    if (wait.need == NEEDS_COMMAND)
        replayer->log.result.longest_wait_us = clock_later(
            replayer->log.result.longest_wait_us, clock_monotonic_us() - wait.since_real_us);
    /* Its reads keep their distances, except before a cut's window, where those mean nothing. */
    if (time_us > replayer->due_us &&
        replayer->step.time_us >= replayer->source->connection.paced_from_us)
        replayer->delay_us += time_us - replayer->due_us;
    replayer->due_us = clock_later(replayer->due_us, time_us);
    return true;
}

/* Real time to wait for a bot that has not answered within `patience_us` of its own time. */
static int64_t real_patience_us(const struct supervisor *supervisor, bool is_debugged,
                                int64_t patience_us)
{
    const bool is_out_of_time = supervisor_has_virtual_time(supervisor) && !is_debugged &&
                                supervisor_has_bot_connected(supervisor) &&
                                !supervisor_has_peers(supervisor);

    return is_out_of_time ? clock_earlier(patience_us, PATIENCE_AFTER_TIMERS_US) : patience_us;
}

static void give_up(struct replayer *replayer, int64_t waited_us)
{
    struct supervisor *const supervisor = replayer->supervisor;
    const struct bot_connection *const connection = &replayer->client.connection;

    if (replayer->wait.need != NEEDS_CONNECTION)
        supervisor_fail_as_stuck(supervisor, waited_us, awaited_command(replayer), connection);
    else if (!supervisor_has_bot_connected(supervisor))
        supervisor_fail_as_stuck(supervisor, waited_us, NULL, NULL);
    else
        supervisor_fail(supervisor, FAILURE_TOO_FEW_CONNECTIONS, connection);
}

/* Fires the bot's next timer. False if it has none before the wait is to be given up. */
static bool run_clock(struct replayer *replayer)
{
    struct supervisor *const supervisor = replayer->supervisor;
    const int64_t end_us = replayer->wait.since_us + patience_us(replayer, false);
    /* A server that is starting up beside the bot takes real time. */
    const bool is_paced = supervisor_has_peers(supervisor) || replayer->options->bot.is_debugged;
    const int64_t reached_us =
        is_paced ? replayer->wait.since_us + clock_monotonic_us() - replayer->wait.since_real_us
                 : end_us;

    if (bot_clock_fire_timer_off_tape(supervisor_clock(supervisor),
                                      clock_earlier(reached_us, end_us))) {
        if (!is_paced)
            replayer->wait.since_real_us = clock_monotonic_us();
        return true;
    }
    if (reached_us < end_us || !replayer_can_do_without(replayer))
        return false;
    bot_clock_set(supervisor_clock(supervisor), end_us);
    return true;
}

int64_t replayer_wait_on(struct replayer *replayer)
{
    const struct supervisor *const supervisor = replayer->supervisor;
    const int64_t now_us = clock_monotonic_us();

    if (supervisor_has_virtual_time(replayer->supervisor) && run_clock(replayer))
        return 0;
    if (!replayer->client.is_own_bot || replayer_can_do_without(replayer))
        return replayer->wait.need == NEEDS_COMMAND || replayer->client.is_own_bot
                   ? now_us + LOOK_AGAIN_US
                   : NEVER;
    const int64_t waited_us = patience_us(replayer, true);

    if (now_us - replayer->wait.since_real_us >=
        real_patience_us(supervisor, replayer->options->bot.is_debugged, waited_us))
        give_up(replayer, waited_us);
    return now_us + LOOK_AGAIN_US;
}

int64_t join_wait_on(struct join_wait *wait, struct supervisor *supervisor, int64_t tick_us,
                     int64_t patience_us)
{
    const bool has_connected = supervisor_has_bot_connected(supervisor);
    const int64_t now_us = clock_monotonic_us();

    if (wait->since_real_us == 0 || has_connected != wait->has_connected)
        *wait = (struct join_wait){tick_us, now_us, has_connected};
    const int64_t waited_us = tick_us - wait->since_us;
    const int64_t waited_real_us = now_us - wait->since_real_us;
    const bool is_paced =
        !supervisor_has_virtual_time(supervisor) || supervisor_has_peers(supervisor);

    if (waited_us < patience_us && (!is_paced || waited_real_us >= waited_us))
        return 0;
    if (waited_real_us >= real_patience_us(supervisor, false, patience_us))
        supervisor_fail_as_stuck(supervisor, patience_us, has_connected ? "INIT" : NULL, NULL);
    return now_us + LOOK_AGAIN_US;
}
