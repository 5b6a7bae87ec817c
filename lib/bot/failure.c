#include "lib/bot/failure.h"

#include <inttypes.h>
#include <sys/wait.h>

#include "lib/util/clock.h"

void failure_append_exit(int status, struct buffer *out)
{
    if (WIFSIGNALED(status))
        buffer_printf(out, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        buffer_printf(out, "exit status %d", WEXITSTATUS(status));
}

static const struct {
    const char *predicate;
    const char *advice;
} kinds[] = {
    [FAILURE_NONE] = {"played to the end", NULL},
    [FAILURE_NEVER_CONNECTED] = {"never connected",
                                 "Give it the address with {host} and {port}, or "
                                 "have it read GBTAPE_HOST and GBTAPE_PORT."},
    [FAILURE_TOO_FEW_CONNECTIONS] = {"opened fewer connections than the tape has", NULL},
    [FAILURE_TOO_MANY_CONNECTIONS] = {"opened a connection that the tape lacks",
                                      "Record it with 'gbtape capture -- BOT', or play several of "
                                      "a tape's connections with --together."},
    [FAILURE_CRASHED] = {"crashed", NULL},
    [FAILURE_LEFT] = {"left early", NULL},
    [FAILURE_HUNG] = {"hangs", NULL},
    [FAILURE_SPUN] = {"spins", "If it never rests, give --no-lockstep."},
};

void failure_append_summary(const struct failure *failure, struct buffer *out)
{
    const double seconds = clock_seconds(failure->waited_us);

    buffer_printf(out, "%s", kinds[failure->kind].predicate);
    if (failure->kind != FAILURE_NONE && failure->has_exited) {
        buffer_printf(out, " (");
        failure_append_exit(failure->wait_status, out);
        buffer_push(out, ')');
    } else if (failure->awaited != NULL) {
        buffer_printf(out, " (no %s in %g s)", failure->awaited, seconds);
    } else if (failure->kind == FAILURE_LEFT) {
        buffer_printf(out, " (it closed the connection)");
    } else if (failure->kind == FAILURE_NEVER_CONNECTED) {
        buffer_printf(out, " (waited %g s)", seconds);
    } else if (failure->kind == FAILURE_HUNG || failure->kind == FAILURE_SPUN) {
        buffer_printf(out, " (%s for %g s)", failure->kind == FAILURE_SPUN ? "busy" : "blocked",
                      seconds);
    }
}

void failure_append_report(const struct failure *failure, const struct bot_connection *connection,
                           const struct output *output, struct buffer *out)
{
    buffer_printf(out, "  The bot ");
    failure_append_summary(failure, out);
    if (connection == NULL) {
        buffer_printf(out, ".\n");
    } else if (failure->kind == FAILURE_TOO_FEW_CONNECTIONS) {
        buffer_printf(out, ": connection %" PRId64 " was never opened.\n", connection->number);
    } else {
        buffer_push(out, ' ');
        bot_connection_append_scene(connection, out);
    }
    output_append_end(output, out);
    if (kinds[failure->kind].advice != NULL)
        buffer_printf(out, "  %s\n", kinds[failure->kind].advice);
}
