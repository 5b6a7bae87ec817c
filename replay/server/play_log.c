#include "replay/server/play_log.h"

#include <inttypes.h>

#include "lib/protocol/message.h"
#include "lib/util/log.h"

static void add_command(const struct play_log *log, struct command_log *commands,
                        struct span command)
{
    if (log->options->logs_commands)
        command_log_add(commands, log->frames->batch, span_of(log->frames->game_time), command);
}

static void tell_tap(const struct play_log *log, struct record record)
{
    const struct play_tap *const tap = log->options->tap;

    if (tap != NULL)
        tap->note(tap->context, log->result.connection, record);
}

void play_log_recorded_command(struct play_log *log, struct span command)
{
    add_command(log, &log->result.recorded, command);
}

void play_log_live_command(struct play_log *log, struct span command)
{
    struct play_result *const result = &log->result;

    if (message_word(command).size > 0 && !message_is_heard_by_server(command) &&
        result->first_ignored.size == 0) {
        buffer_append(&result->first_ignored, command);
        if (!log->options->is_quiet)
            log_warning("the game would ignore '%.*s': " TYPE_RULE,
                        SPAN_ARGS(span_head(command, 200)));
    }
    add_command(log, &result->live, command);
    tell_tap(log, (struct record){.side = SIDE_CLIENT, .bytes = command});
    if (log->options->console != NULL)
        console_note_command(log->options->console, result->connection, result->last_time_us,
                             command);
}

void play_log_sent(struct play_log *log, struct span bytes, int64_t time_us)
{
    struct play_result *const result = &log->result;

    tell_tap(log, (struct record){.time_us = time_us, .bytes = bytes});
    if (log->options->console != NULL)
        console_note_read(log->options->console, result->connection, result->last_time_us,
                          &log->shown_lines, bytes);
    while (log->options->logs_commands &&
           result->batch_times_us.count <= (size_t)log->frames->batch)
        ARRAY_PUSH(&result->batch_times_us, result->last_time_us);
}

void play_log_unanswered(struct play_log *log, const struct open_request *request)
{
    if (log->result.unanswered_requests++ == 0)
        buffer_append(&log->result.first_unanswered, buffer_span(&request->line));
    if (!log->options->is_quiet)
        log_warning("the tape has no answer to this request of batch %" PRId64 ": %.*s",
                    request->batch, SPAN_ARGS(buffer_span(&request->line)));
}

void play_log_free(struct play_log *log)
{
    play_result_free(&log->result);
    splitter_free(&log->shown_lines);
}
