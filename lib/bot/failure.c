#include "lib/bot/failure.h"

#include <sys/wait.h>

#include "lib/util/clock.h"

enum { OUTPUT_LINES = 20 };

void failure_append_exit(int status, struct buffer *out)
{
    if (WIFSIGNALED(status))
        buffer_printf(out, "signal %d, %s", WTERMSIG(status), strsignal(WTERMSIG(status)));
    else
        buffer_printf(out, "exit status %d", WEXITSTATUS(status));
}

void failure_append_summary(const struct failure *failure, struct buffer *out)
{
    static const char *const verbs[] = {
        [FAILURE_NONE] = "played to the end",
        [FAILURE_NEVER_CONNECTED] = "never connected",
        [FAILURE_CRASHED] = "crashed",
        [FAILURE_LEFT] = "left early",
        [FAILURE_HUNG] = "hangs",
        [FAILURE_SPUN] = "spins",
    };
    const double seconds = clock_seconds(failure->waited_us);

    buffer_printf(out, "%s", verbs[failure->kind]);
    if (failure->kind == FAILURE_NONE)
        return;
    buffer_printf(out, " (");
    if (failure->has_exited)
        failure_append_exit(failure->wait_status, out);
    else if (failure->awaited != NULL)
        buffer_printf(out, "no %s in %g s", failure->awaited, seconds);
    else if (failure->kind == FAILURE_LEFT)
        buffer_printf(out, "it closed the connection");
    else if (failure->kind == FAILURE_NEVER_CONNECTED)
        buffer_printf(out, "waited %g s", seconds);
    else
        buffer_printf(out, "%s for %g s", failure->kind == FAILURE_SPUN ? "busy" : "blocked",
                      seconds);
    buffer_push(out, ')');
}

static void append_output(const struct bot *bot, struct buffer *out)
{
    struct buffer tail = {0};
    size_t lines = 0;

    bot_append_output_tail(bot, &tail);
    for (size_t i = 0; i < tail.size; i++)
        lines += tail.data[i] == '\n' || i + 1 == tail.size;
    buffer_printf(out, lines > 0 ? "  The end of its output:\n" : "  It printed nothing.\n");
    for (struct span rest = buffer_span(&tail); lines > 0; lines--) {
        struct span line;

        span_cut(&rest, '\n', &line);
        if (lines <= OUTPUT_LINES)
            dialogue_append_quote(out, line);
    }
    buffer_free(&tail);
}

void failure_append_report(const struct failure *failure, const struct dialogue *dialogue,
                           const struct bot *bot, struct buffer *out)
{
    buffer_printf(out, "  The bot ");
    failure_append_summary(failure, out);
    if (failure->kind == FAILURE_NEVER_CONNECTED) {
        buffer_printf(out, ".\n  Give it the address with {host} and {port}, or have it read "
                           "GBTAPE_HOST and GBTAPE_PORT.\n");
    } else {
        buffer_push(out, ' ');
        dialogue_append_place(dialogue, out);
        buffer_printf(out, ".\n  The last lines it was sent:\n");
        dialogue_append_recent(dialogue, out);
    }
    append_output(bot, out);
    if (failure->kind == FAILURE_SPUN)
        buffer_printf(out, "  If it waits for the wall clock, give --no-clock; if it never rests, "
                           "--no-lockstep.\n");
}
