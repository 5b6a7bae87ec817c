#include "lib/bot/failure/giving_up.h"

enum { MOST_SURVIVED = 100 };

void giving_up_note_output(struct giving_up *state, const struct output *output)
{
    size_t number = 0;

    output_last_caught(output, &number);
    if (number <= state->last_exception)
        return;
    state->last_exception = number;
    state->logged_at = state->reads;
    state->has_played_on = false;
}

static bool has_survived(const struct giving_up *state, const struct exception *exception)
{
    for (size_t i = 0; i < state->survived.count; i++)
        if (state->survived.items[i] == exception_identity(exception))
            return true;
    return false;
}

void giving_up_note_command(struct giving_up *state, const struct output *output)
{
    const struct exception *const exception = output_last_caught(output, &(size_t){0});

    if (exception == NULL || state->has_played_on || state->reads == state->logged_at)
        return;
    state->has_played_on = true;
    if (state->survived.count < MOST_SURVIVED && !has_survived(state, exception))
        ARRAY_PUSH(&state->survived, exception_identity(exception));
}

void giving_up_note_close(struct giving_up *state, const struct bot_connection *connection)
{
    if (!connection->traffic.has_heard_init || connection->traffic.silence.is_paused)
        return;
    state->left = connection;
    state->left_at = state->reads;
}

/* A bot's other threads log such ones when it closes its own socket. */
static bool follows_from_closing(const struct exception *exception)
{
    static const char *const parts[] = {"SocketException",   "Socket closed",  "Stream closed",
                                        "ClosedChannel",     "Interrupt",      "EOF",
                                        "BrokenPipe",        "NotRunning",     "Bad file descr",
                                        "closed file",       "Cancel",         "ObjectDisposed",
                                        "ConnectionAborted", "ConnectionReset"};

    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (span_contains(buffer_span(&exception->title), span_of(parts[i])))
            return true;
    return false;
}

const struct bot_connection *giving_up_find(const struct giving_up *state,
                                            const struct output *output)
{
    const struct exception *const exception = output_last_caught(output, &(size_t){0});

    return exception != NULL && !state->has_played_on && state->logged_at <= state->left_at &&
                   !has_survived(state, exception) && !follows_from_closing(exception)
               ? state->left
               : NULL;
}
