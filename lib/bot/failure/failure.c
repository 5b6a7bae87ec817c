#include "lib/bot/failure/failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "lib/bot/failure/stacks.h"
#include "lib/bot/files/folders.h"
#include "lib/bot/files/written_files.h"
#include "lib/preload/shared_page.h"
#include "lib/tape/connection.h"
#include "lib/util/clock.h"

void failure_append_exit(int status, struct buffer *out)
{
    if (status == STATUS_OF_UNKNOWN_SIGNAL)
        buffer_printf(out, "a signal");
    else if (WIFSIGNALED(status))
        buffer_printf(out, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        buffer_printf(out, "exit status %d", WEXITSTATUS(status));
}

static const struct {
    const char *predicate;
    const char *advice;
} kinds[] = {
    [FAILURE_NONE] = {"played to the end", NULL},
    [FAILURE_NEVER_CONNECTED] = {"never connected", NULL},
    [FAILURE_TOO_FEW_CONNECTIONS] = {"opened fewer connections than the tape has", NULL},
    [FAILURE_TOO_MANY_CONNECTIONS] = {"opened a connection that the tape lacks",
                                      "Record it with 'gbtape capture -- BOT', or play several of "
                                      "a tape's connections with --together."},
    [FAILURE_CRASHED] = {"crashed", NULL},
    [FAILURE_LEFT] = {"left early", NULL},
    [FAILURE_HUNG] = {"hangs", "If it stands at a breakpoint, use 'gbtape replay --debug'."},
    [FAILURE_SPUN] = {"spins", "If it never rests, give --no-lockstep."},
    [FAILURE_SILENT] = {"fell silent", NULL},
    [FAILURE_FLOODED] = {"is flooding the server", NULL},
    [FAILURE_THREW] = {"failed", NULL},
    [FAILURE_MATCHED] = {"printed a line that matches the pattern", NULL},
};

bool failure_is_only_a_difference(enum failure_kind kind)
{
    return kind == FAILURE_LEFT || kind == FAILURE_TOO_FEW_CONNECTIONS ||
           kind == FAILURE_TOO_MANY_CONNECTIONS;
}

bool failure_is_stuck(enum failure_kind kind)
{
    return kind == FAILURE_HUNG || kind == FAILURE_SPUN || kind == FAILURE_SILENT ||
           kind == FAILURE_FLOODED || kind == FAILURE_TOO_MANY_CONNECTIONS;
}

static void append_predicate(const struct failure *failure, struct buffer *out)
{
    const double seconds = clock_seconds(failure->waited_us);

    buffer_printf(out, "%s", kinds[failure->kind].predicate);
    if (failure->kind != FAILURE_NONE && failure->kind != FAILURE_MATCHED && failure->has_exited) {
        buffer_printf(out, " (");
        failure_append_exit(failure->wait_status, out);
        buffer_push(out, ')');
    } else if (failure->awaited != NULL) {
        buffer_printf(out, " (no %s in %g s)", failure->awaited, seconds);
    } else if (failure->kind == FAILURE_SILENT) {
        buffer_printf(out, " (no command in %" PRId64 " batches)", failure->silent_batches);
    } else if (failure->kind == FAILURE_FLOODED) {
        buffer_printf(out, " (over %d commands or %d MiB at once)", FLOOD_COMMANDS,
                      FLOOD_BYTES >> 20);
    } else if (failure->kind == FAILURE_LEFT) {
        buffer_printf(out, " (it closed the connection)");
    } else if (failure->kind == FAILURE_NEVER_CONNECTED) {
        buffer_printf(out, " (waited %g s)", seconds);
    } else if (failure->kind == FAILURE_HUNG || failure->kind == FAILURE_SPUN) {
        buffer_printf(out, " (%s for %g s)", failure->kind == FAILURE_SPUN ? "busy" : "blocked",
                      seconds);
    }
}

void failure_append_summary(const struct failure *failure, struct buffer *out)
{
    if (failure->kind == FAILURE_THREW)
        buffer_printf(out, "failed with %s", failure->cause);
    else
        append_predicate(failure, out);
    if (failure->kind != FAILURE_THREW && failure->cause[0] != '\0')
        buffer_printf(out, ": %s", failure->cause);
}

void failure_append_report(const struct failure *failure, struct span context, struct span stacks,
                           const struct output *output, struct buffer *out)
{
    const struct exception *exception = output_uncaught(output);

    if (exception == NULL && (failure->kind == FAILURE_CRASHED || failure->kind == FAILURE_LEFT))
        exception = output_caught_lately(output);
    if (failure->kind == FAILURE_MATCHED)
        buffer_printf(out, "  %s\n", failure->cause);
    else if (exception != NULL)
        exception_append(exception, out);
    buffer_printf(out, "  The bot ");
    append_predicate(failure, out);
    buffer_append(out, context);
    stacks_append(stacks, out);
    /* What follows an exception is the noise of shutting down. */
    if (failure->kind != FAILURE_THREW)
        output_append_end(output, out);
    if (kinds[failure->kind].advice != NULL && exception == NULL)
        buffer_printf(out, "  %s\n", kinds[failure->kind].advice);
}

void bot_outcome_describe_run(const struct bot_outcome *outcome, struct run *run)
{
    const struct failure *const failure = &outcome->failure;
    struct buffer summary = {0};
    const char *ending = ENDING_STOPPED;

    if (failure->has_exited) {
        const bool was_killed = WIFSIGNALED(failure->wait_status);

        ending = was_killed ? ENDING_SIGNAL : ENDING_EXIT;
        run->status =
            was_killed ? WTERMSIG(failure->wait_status) : WEXITSTATUS(failure->wait_status);
    }
    if (failure->kind != FAILURE_NONE)
        failure_append_summary(failure, &summary);
    span_copy(span_of(ending), run->ending, sizeof run->ending);
    span_copy(buffer_span(&summary), run->failure, sizeof run->failure);
    run->controls = outcome->controls;
    buffer_free(&summary);
}

void bot_outcome_keep_files(struct bot_outcome *outcome, struct buffer *out)
{
    if (outcome->scratch_folder == NULL || !written_files_describe(outcome->scratch_folder, out))
        return;
    free(outcome->scratch_folder);
    outcome->scratch_folder = NULL;
}

void bot_outcome_free(struct bot_outcome *outcome)
{
    folder_remove(outcome->scratch_folder);
    free(outcome->scratch_folder);
    outcome->scratch_folder = NULL;
    buffer_free(&outcome->report);
    buffer_free(&outcome->notes);
    buffer_free(&outcome->blamed_name);
}
