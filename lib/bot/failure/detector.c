#include "lib/bot/failure/detector.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "lib/util/clock.h"
#include "lib/util/text.h"

enum { MOST_STACK_BYTES = 1 << 20 };

/* A bot that plays on for this long after the server has closed on it is judged again. */
static const int64_t LONGEST_DISMISSAL_US = 4 * SECOND;

static bool explains(enum failure_kind later, enum failure_kind earlier)
{
    const bool is_early_end = earlier == FAILURE_LEFT || earlier == FAILURE_TOO_FEW_CONNECTIONS;

    return earlier == FAILURE_NONE || (later == FAILURE_CRASHED && is_early_end) ||
           (later == FAILURE_THREW && (is_early_end || earlier == FAILURE_CRASHED));
}

static void describe_scene(struct judge *judge)
{
    const struct bot_connection *const connection = judge->blamed;
    struct buffer *const scene = &judge->scene;

    scene->size = 0;
    if (connection == NULL) {
        buffer_printf(scene, ".\n");
    } else if (judge->failure.kind == FAILURE_TOO_FEW_CONNECTIONS) {
        buffer_printf(scene, ": connection %" PRId64 " was never opened.\n", connection->number);
    } else if (judge->failure.kind == FAILURE_SILENT) {
        buffer_push(scene, ' ');
        bot_connection_append_last_command_place(connection, scene);
        buffer_printf(scene, ".\n  It read on, but a thread that used to run with its commands has "
                             "ended or is blocked.\n");
    } else {
        buffer_push(scene, ' ');
        bot_connection_append_scene(connection, scene);
    }
}

void judge_fail(struct judge *judge, struct failure failure,
                const struct bot_connection *connection)
{
    judge->is_stuck |= failure_is_stuck(failure.kind);
    if (!explains(failure.kind, judge->failure.kind))
        return;
    if (connection == NULL && judge->failure.kind == FAILURE_LEFT)
        connection = judge->blamed;
    if (connection == NULL && judge->connections->count > 0)
        connection = judge->last_sent != NULL ? judge->last_sent : ARRAY_LAST(judge->connections);
    judge->failure = failure;
    judge->blamed = connection;
    judge->failed_at_us = connection != NULL ? connection->last_sent_us : 0;
    /* A timer may have brought it on, later than any read. */
    if (failure.kind != FAILURE_CRASHED)
        judge->failed_at_us = clock_later(judge->failed_at_us, bot_clock_now_us(judge->clock));
    describe_scene(judge);
}

void judge_note_output(struct judge *judge, int stream, struct span line)
{
    if (judge->takes_stacks) {
        if (judge->stacks.size < MOST_STACK_BYTES)
            buffer_printf(&judge->stacks, "%.*s\n", SPAN_ARGS(line));
        return;
    }
    /* What it prints when it is ended would only hide what came before. */
    if (judge->is_stuck && judge->output.pattern == NULL)
        return;
    const bool had_thrown = output_uncaught(&judge->output) != NULL;
    output_add(&judge->output, stream, line, !judge->is_dismissed && !judge->is_being_stopped);
    if (judge->output.has_matched)
        judge_fail(judge, (struct failure){.kind = FAILURE_MATCHED}, NULL);
    if (!had_thrown && output_uncaught(&judge->output) != NULL && judge->connections->count > 0)
        judge_fail(judge, (struct failure){.kind = FAILURE_THREW}, NULL);
}

void judge_note_delivery(struct judge *judge, const struct bot_connection *connection,
                         int64_t time_us)
{
    if (connection->dialogue.bytes_sent == 0)
        judge->first_left = NULL;
    if (connection->dialogue.bytes_sent == 0 ||
        time_us - judge->dismissed_at_us > LONGEST_DISMISSAL_US)
        judge->is_dismissed = false;
    judge->last_sent = connection;
}

bool judge_has_player_left(const struct judge *judge)
{
    return judge->first_left != NULL && bot_connection_is_of_player(judge->first_left) &&
           bot_clock_elapsed_us(judge->clock) - judge->left_at_us <= VIRTUAL_TIME_TO_DIE_US;
}

/* Of those that go at once, as at a crash, the one that was sent the last read is to blame. */
static void note_leaving(struct judge *judge, const struct bot_connection *connection)
{
    const int64_t now_us = bot_clock_elapsed_us(judge->clock);

    if (judge_has_player_left(judge) &&
        (now_us != judge->left_at_us || connection != judge->last_sent))
        return;
    judge->first_left = connection;
    judge->left_at_us = now_us;
}

void judge_note_close(struct judge *judge, const struct bot_connection *connection, enum side side)
{
    if (judge->is_dismissed)
        return;
    if (side == SIDE_CLIENT) {
        note_leaving(judge, connection);
    } else if (!judge_has_player_left(judge) && !bot_has_ended(judge->clock->bot)) {
        judge->is_dismissed = true;
        judge->dismissed_at_us = bot_clock_now_us(judge->clock);
    }
}

static bool is_fatal_signal(int wait_status)
{
    const int number = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;

    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGABRT;
}

void judge_note_exit(struct judge *judge, int wait_status)
{
    if (judge->is_stuck)
        return;
    if (judge->connections->count == 0)
        judge_fail(judge, (struct failure){.kind = FAILURE_NEVER_CONNECTED}, NULL);
    else if (wait_status != 0 &&
             (!judge->is_dismissed || (judge->was_dropped && is_fatal_signal(wait_status))))
        judge_fail(judge, (struct failure){.kind = FAILURE_CRASHED},
                   judge_has_player_left(judge) ? judge->first_left : NULL);
    judge->failure.has_exited = true;
    judge->failure.wait_status = wait_status;
}

void judge_conclude(struct judge *judge)
{
    struct output *const output = &judge->output;

    output_finish(output);
    /* One from before it connected, which it has outlived. */
    if (output_uncaught(output) != NULL && judge->failure.kind == FAILURE_NONE)
        judge_fail(judge, (struct failure){.kind = FAILURE_THREW}, NULL);
    struct span cause = SPAN("");
    if (judge->failure.kind == FAILURE_MATCHED) {
        cause = buffer_span(&output->match);
    } else if (output_uncaught(output) != NULL) {
        cause = buffer_span(&output->uncaught.title);
        judge->failure.identity = exception_identity(&output->uncaught);
    }
    span_copy(text_whole_characters(cause, sizeof judge->failure.cause - 1), judge->failure.cause,
              sizeof judge->failure.cause);
    if (output->caught_count > 0)
        buffer_printf(&judge->notes,
                      "  Note: it caught and logged %zu exception%s, the first being %s\n",
                      output->caught_count, text_plural(output->caught_count),
                      buffer_text(&output->first_caught));
}

void judge_append_report(const struct judge *judge, struct buffer *out)
{
    if (judge->failure.kind != FAILURE_NONE)
        failure_append_report(&judge->failure, buffer_span(&judge->scene),
                              buffer_span(&judge->stacks), &judge->output, out);
}

void judge_free(struct judge *judge)
{
    output_free(&judge->output);
    buffer_free(&judge->scene);
    buffer_free(&judge->stacks);
    buffer_free(&judge->notes);
}
