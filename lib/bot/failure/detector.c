#include "lib/bot/failure/detector.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "lib/bot/failure/lost_control.h"
#include "lib/util/clock.h"
#include "lib/util/text.h"

enum { MOST_STACK_BYTES = 1 << 20 };

/* A bot that plays on for this long after the server has closed on it can fail again. */
static const int64_t LONGEST_EXCUSE_US = 4 * SECOND;

static bool explains(enum failure_kind later, enum failure_kind earlier)
{
    const bool is_early_end = earlier == FAILURE_LEFT || earlier == FAILURE_TOO_FEW_CONNECTIONS;

    return earlier == FAILURE_NONE || (later == FAILURE_CRASHED && is_early_end) ||
           (later == FAILURE_THREW && (is_early_end || earlier == FAILURE_CRASHED));
}

static void describe_context(struct failure_detector *detector)
{
    const struct bot_connection *const connection = detector->blamed;
    struct buffer *const context = &detector->context;

    context->size = 0;
    if (connection == NULL) {
        buffer_printf(context, ".\n");
    } else if (detector->failure.kind == FAILURE_TOO_FEW_CONNECTIONS) {
        buffer_printf(context, ": connection %" PRId64 " was never opened.\n", connection->number);
    } else if (detector->failure.kind == FAILURE_SILENT) {
        buffer_push(context, ' ');
        bot_connection_append_last_command_place(connection, context);
        buffer_printf(context,
                      ".\n  It read on, but a thread that used to run with its commands has "
                      "ended or is blocked.\n");
    } else {
        buffer_push(context, ' ');
        bot_connection_append_context(connection, context);
    }
}

void detector_fail(struct failure_detector *detector, struct failure failure,
                   const struct bot_connection *connection)
{
    detector->is_stuck |= failure_is_stuck(failure.kind);
    if (!explains(failure.kind, detector->failure.kind) ||
        (failure.kind == FAILURE_LEFT && detector->is_closed_on))
        return;
    if (connection == NULL && detector->failure.kind == FAILURE_LEFT)
        connection = detector->blamed;
    if (connection == NULL && detector->connections->count > 0)
        connection =
            detector->last_sent != NULL ? detector->last_sent : ARRAY_LAST(detector->connections);
    detector->failure = failure;
    detector->blamed = connection;
    detector->failed_at_us = connection != NULL ? connection->last_sent_us : 0;
    /* A timer may have brought it on, later than any read. */
    if (failure.kind != FAILURE_CRASHED)
        detector->failed_at_us =
            clock_later(detector->failed_at_us, bot_clock_now_us(detector->clock));
    describe_context(detector);
}

void detector_note_output(struct failure_detector *detector, int stream, struct span line)
{
    if (detector->takes_stacks) {
        if (detector->stacks.size < MOST_STACK_BYTES)
            buffer_printf(&detector->stacks, "%.*s\n", SPAN_ARGS(line));
        return;
    }
    /* What it prints when it is ended would only hide what came before. */
    if (detector->is_stuck && !detector->output.has_pattern)
        return;
    const bool had_thrown = output_uncaught(&detector->output) != NULL;
    output_add(&detector->output, stream, line,
               !detector->is_closed_on && !detector->is_being_stopped);
    giving_up_note_output(&detector->giving_up, &detector->output);
    if (detector->output.has_matched)
        detector_fail(detector, (struct failure){.kind = FAILURE_MATCHED}, NULL);
    if (!had_thrown && output_uncaught(&detector->output) != NULL &&
        detector->connections->count > 0)
        detector_fail(detector, (struct failure){.kind = FAILURE_THREW}, NULL);
}

static struct thread_history *history_of(const struct failure_detector *detector)
{
    return idle_watch_history(bot_watch(detector->clock->bot));
}

static void begin_burst(const struct failure_detector *detector, struct bot_connection *connection)
{
    connection->burst_start.time_us = bot_clock_elapsed_us(detector->clock);
    connection->burst_start.commands = connection->traffic.commands_heard;
    connection->burst_start.bytes = connection->traffic.bytes_heard;
}

static void check_for_giving_up(struct failure_detector *detector)
{
    const struct bot_connection *const left =
        giving_up_find(&detector->giving_up, &detector->output);

    if (left == NULL || output_uncaught(&detector->output) != NULL ||
        !explains(FAILURE_THREW, detector->failure.kind) ||
        detector->failure.kind == FAILURE_CRASHED)
        return;
    output_blame_last_caught(&detector->output);
    detector_fail(detector, (struct failure){.kind = FAILURE_THREW}, left);
}

void detector_note_delivery(struct failure_detector *detector, struct bot_connection *connection,
                            int64_t time_us)
{
    check_for_giving_up(detector);
    detector->giving_up.reads++;
    if (connection->traffic.bytes_sent == 0)
        detector->first_left = NULL;
    if (connection->traffic.bytes_sent == 0 ||
        time_us - detector->closed_on_at_us > LONGEST_EXCUSE_US)
        detector->is_closed_on = false;
    detector->last_sent = connection;
    history_of(detector)->timer_thread = 0;
    connection->last_sent_us = time_us;
    begin_burst(detector, connection);
}

void detector_count_rounds(struct failure_detector *detector)
{
    enum { BATCHES_TO_JOIN = 2 };
    struct thread_history *const history = history_of(detector);
    bool is_joining = false;

    history->round = 0;
    for (size_t i = 0; i < detector->connections->count; i++) {
        const int64_t batch = detector->connections->items[i]->traffic.frames.batch;

        history->round += batch;
        is_joining |= batch > 0 && batch <= BATCHES_TO_JOIN &&
                      !detector->connections->items[i]->is_closed_by_bot &&
                      detector->connections->items[i]->traffic.has_heard_init;
    }
    if (is_joining)
        detector->joined_round = history->round + 1;
}

void detector_note_commands(struct failure_detector *detector, struct bot_connection *connection)
{
    struct traffic_summary *const traffic = &connection->traffic;

    if (traffic->commands_heard - connection->burst_start.commands > FLOOD_COMMANDS ||
        traffic->bytes_heard - connection->burst_start.bytes > FLOOD_BYTES)
        detector_fail(detector, (struct failure){.kind = FAILURE_FLOODED}, connection);
    if (bot_clock_elapsed_us(detector->clock) - connection->burst_start.time_us >= SECOND)
        begin_burst(detector, connection);
    if (traffic->actions_heard == connection->actions_noted)
        return;
    connection->actions_noted = traffic->actions_heard;
    giving_up_note_command(&detector->giving_up, &detector->output);
    detector_count_rounds(detector);
    silence_note_command(&traffic->silence, &traffic->frames, history_of(detector)->round);
}

bool detector_find_silence(struct failure_detector *detector,
                           const struct bot_connection *connection, struct failure *failure)
{
    const struct silence *const silence = &connection->traffic.silence;

    *failure = (struct failure){.kind = FAILURE_SILENT, .silent_batches = silence->batches};
    if (!connection->traffic.has_heard_init || !silence_is_unusual(silence) || detector->is_stuck)
        return false;
    if (silence_has_cause(silence, history_of(detector), detector->joined_round,
                          detector->connections->count))
        return true;
    buffer_printf(&detector->notes,
                  "  Note: it sent nothing in the last %" PRId64 " batches; its last command was ",
                  silence->batches);
    bot_connection_append_last_command_place(connection, &detector->notes);
    buffer_printf(&detector->notes, ".\n");
    return false;
}

bool detector_has_player_left(const struct failure_detector *detector)
{
    return detector->first_left != NULL && bot_connection_is_of_player(detector->first_left) &&
           bot_clock_elapsed_us(detector->clock) - detector->left_at_us <= VIRTUAL_TIME_TO_DIE_US;
}

/* Of those that go at once, as at a crash, the one that was sent the last read is to blame. */
static void note_leaving(struct failure_detector *detector, const struct bot_connection *connection)
{
    const int64_t now_us = bot_clock_elapsed_us(detector->clock);

    if (detector_has_player_left(detector) &&
        (now_us != detector->left_at_us || connection != detector->last_sent))
        return;
    detector->first_left = connection;
    detector->left_at_us = now_us;
}

void detector_note_close(struct failure_detector *detector, const struct bot_connection *connection,
                         enum side side)
{
    if (detector->is_closed_on)
        return;
    if (side == SIDE_CLIENT) {
        note_leaving(detector, connection);
        giving_up_note_close(&detector->giving_up, connection);
    } else if (!detector_has_player_left(detector) && !bot_has_ended(detector->clock->bot)) {
        detector->is_closed_on = true;
        detector->closed_on_at_us = bot_clock_now_us(detector->clock);
    }
}

static bool is_fatal_signal(int wait_status)
{
    const int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;

    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGABRT;
}

void detector_note_exit(struct failure_detector *detector, int wait_status)
{
    if (detector->is_stuck)
        return;
    if (detector->connections->count == 0)
        detector_fail(detector, (struct failure){.kind = FAILURE_NEVER_CONNECTED}, NULL);
    else if (wait_status != 0 &&
             (!detector->is_closed_on || (detector->was_dropped && is_fatal_signal(wait_status))))
        detector_fail(detector, (struct failure){.kind = FAILURE_CRASHED},
                      detector_has_player_left(detector) ? detector->first_left : NULL);
    detector->failure.has_exited = true;
    detector->failure.wait_status = wait_status;
}

static void name_cause(struct failure_detector *detector)
{
    struct output *const output = &detector->output;

    output_finish(output);
    check_for_giving_up(detector);
    /* One from before it connected, which it has outlived. */
    if (output_uncaught(output) != NULL && detector->failure.kind == FAILURE_NONE)
        detector_fail(detector, (struct failure){.kind = FAILURE_THREW}, NULL);
    struct span cause = SPAN("");
    if (detector->failure.kind == FAILURE_MATCHED) {
        cause = buffer_span(&output->match);
    } else if (output_uncaught(output) != NULL) {
        cause = buffer_span(&output->uncaught.title);
        detector->failure.identity = exception_identity(&output->uncaught);
    }
    span_copy(text_whole_characters(cause, sizeof detector->failure.cause - 1),
              detector->failure.cause, sizeof detector->failure.cause);
    if (output->caught_count > 0)
        buffer_printf(&detector->notes,
                      "  Note: it caught and logged %zu exception%s, the first being %s\n",
                      output->caught_count, text_plural(output->caught_count),
                      buffer_text(&output->first_caught));
}

struct bot_outcome detector_conclude(struct failure_detector *detector)
{
    name_cause(detector);
    struct bot_outcome outcome = {.failure = detector->failure,
                                  .failed_at_us = detector->failed_at_us,
                                  .has_matched = detector->output.has_matched};

    buffer_append(&outcome.notes, buffer_span(&detector->notes));
    if (outcome.failure.kind != FAILURE_NONE)
        failure_append_report(&outcome.failure, buffer_span(&detector->context),
                              buffer_span(&detector->stacks), &detector->output, &outcome.report);
    if (outcome.failure.kind == FAILURE_NEVER_CONNECTED)
        lost_control_advise(detector->clock->bot,
                            outcome.failure.has_exited && outcome.failure.wait_status != 0,
                            &detector->output, &outcome.report);
    if (detector->blamed != NULL && outcome.failure.kind != FAILURE_TOO_FEW_CONNECTIONS) {
        bot_connection_append_name(detector->blamed, &outcome.blamed_name);
        outcome.blamed = detector->blamed->number;
    }
    return outcome;
}

void detector_free(struct failure_detector *detector)
{
    output_free(&detector->output);
    free(detector->giving_up.survived.items);
    buffer_free(&detector->context);
    buffer_free(&detector->stacks);
    buffer_free(&detector->notes);
}
