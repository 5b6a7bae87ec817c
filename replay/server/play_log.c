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

static void note_recorded_command(void *context, struct span command, bool has_bare_lf)
{
    struct play_log *const log = context;

    log->has_recorded_bare_lf |= has_bare_lf;
    add_command(log, &log->result.recorded, command);
}

static void note_unanswered(void *context, const struct open_request *request)
{
    struct play_log *const log = context;

    if (log->result.unanswered_requests++ == 0)
        buffer_append(&log->result.first_unanswered, buffer_span(&request->line));
    if (!log->options->is_quiet)
        log_warning("the tape has no answer to this request of batch %" PRId64 ": %.*s",
                    request->batch, SPAN_ARGS(buffer_span(&request->line)));
}

static void note_computed_path(void *context, struct span request)
{
    struct play_log *const log = context;

    log->result.computed_paths++;
    if (!log->options->is_quiet)
        log_note("computed an answer to %.*s", SPAN_ARGS(request));
}

struct recorded_server_listener play_log_listener(struct play_log *log)
{
    return (struct recorded_server_listener){note_recorded_command, note_unanswered,
                                             note_computed_path, log};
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
    if (log->options->console != NULL)
        console_note_command(log->options->console, result->connection, result->last_time_us,
                             command);
}

void play_log_sent(struct play_log *log, struct span bytes)
{
    struct play_result *const result = &log->result;

    if (log->options->console != NULL)
        console_note_read(log->options->console, result->connection, result->last_time_us,
                          &log->shown_lines, bytes);
    while (log->options->logs_commands &&
           result->batch_times_us.count <= (size_t)log->frames->batch)
        ARRAY_PUSH(&result->batch_times_us, result->last_time_us);
}

void play_log_free(struct play_log *log)
{
    play_result_free(&log->result);
    splitter_free(&log->shown_lines);
}
