#include "replay/server/replayer.h"

#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { BATCHES_TO_ANSWER = 8, BATCHES_OF_GRACE = 2 };

static const int64_t TIME_FOR_LAST_COMMANDS_US = SECOND / 4;

/* These are real, and for clients whose idleness is not known. */
static const int64_t TIME_TO_PROBE_US = 50 * MILLISECOND;
static const int64_t TIME_BETWEEN_PIECES_US = 5 * MILLISECOND;
static const int64_t PATIENCE_AT_CLOSE_US = 60 * SECOND;
static const int64_t TIME_TO_CLOSE_US = SECOND / 2;
static const int64_t LOOK_AGAIN_US = 500;

static const struct frame_position *frame_position_of(const struct replayer *replayer)
{
    return &replayer->client.connection.traffic.frames;
}

static void log_command(const struct replayer *replayer, struct command_log *log,
                        struct span command)
{
    if (replayer->options->logs_commands)
        command_log_add(log, frame_position_of(replayer)->batch,
                        span_of(frame_position_of(replayer)->game_time), command);
}

static void tell_tap(const struct replayer *replayer, struct record record)
{
    const struct play_tap *const tap = replayer->options->tap;

    if (tap != NULL)
        tap->note(tap->context, replayer->result.connection, record);
}

static void hear_live(void *context, struct span command)
{
    struct replayer *const replayer = context;

    if (message_word(command).size > 0)
        awaited_commands_note_live(&replayer->awaited, message_type(command));
    if (message_word(command).size > 0 && !message_is_heard_by_server(command) &&
        replayer->result.first_ignored.size == 0) {
        buffer_append(&replayer->result.first_ignored, command);
        if (!replayer->options->is_quiet)
            log_warning("the game would ignore '%.*s': " TYPE_RULE,
                        SPAN_ARGS(span_head(command, 200)));
    }
    reply_ids_note_live(&replayer->reply_ids, command, frame_position_of(replayer)->batch);
    log_command(replayer, &replayer->result.live, command);
    tell_tap(replayer, (struct record){.side = SIDE_CLIENT, .bytes = command});
    if (replayer->options->console != NULL)
        console_note_command(replayer->options->console, replayer->result.connection,
                             replayer->result.last_time_us, command);
}

static void hear_recorded(struct replayer *replayer, struct record record)
{
    replayer->has_recorded_client_left |=
        record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
    for (struct span command; splitter_next(&replayer->recorded_lines, &record.bytes, &command);) {
        if (message_word(command).size > 0)
            awaited_commands_note_recorded(&replayer->awaited, message_type(command));
        reply_ids_note_recorded(&replayer->reply_ids, command);
        log_command(replayer, &replayer->result.recorded, command);
    }
}

static void report_unanswered(struct replayer *replayer, int64_t up_to_batch)
{
    struct play_result *const result = &replayer->result;

    for (const struct request *request;
         (request = reply_ids_next_overdue(&replayer->reply_ids, up_to_batch)) != NULL;) {
        if (result->unanswered_requests++ == 0)
            buffer_append(&result->first_unanswered, buffer_span(&request->line));
        if (!replayer->options->is_quiet)
            log_warning("the tape has no answer to this request of batch %lld: %.*s",
                        (long long)request->batch, SPAN_ARGS(buffer_span(&request->line)));
    }
}

static struct record make_up_end(const struct replayer *replayer)
{
    const struct connection *const connection = &replayer->source->connection;
    const bool is_cut_off = strcmp(connection->ending, ENDING_UNKNOWN) == 0;

    return (struct record){.time_us = clock_later(connection->end_us, replayer->next.time_us) +
                                      (is_cut_off ? TIME_FOR_LAST_COMMANDS_US : 0),
                           .kind = RECORD_CLOSE};
}

/* Moves on to the server's next record, and takes in the recorded commands before it. */
static void read_ahead(struct replayer *replayer)
{
    struct record record;

    while (!(replayer->is_next_made_up = !replayer->source->next(replayer->source, &record)) &&
           (record.side == SIDE_CLIENT || record.kind == RECORD_GAP))
        if (record.side == SIDE_CLIENT)
            hear_recorded(replayer, record);
    replayer->next = replayer->is_next_made_up ? make_up_end(replayer) : record;
    replayer->due_us = faults_delay(&replayer->faults, replayer->next.time_us) + replayer->delay_us;
    replayer->state = replayer->next.kind == RECORD_DATA ? REPLAYER_SENDING : REPLAYER_ENDING;
    replayer->has_begun_read = false;
    replayer->patient_until_us = 0;
    awaited_commands_note_read(&replayer->awaited, replayer->next.bytes);
}

struct replayer *replayer_new(struct record_source *source, const struct play_options *options,
                              struct supervisor *supervisor)
{
    const struct connection *const connection = &source->connection;
    struct replayer *const replayer = xmalloc(sizeof *replayer);

    *replayer = (struct replayer){
        .source = source,
        .options = options,
        .supervisor = supervisor,
        .client = {.connection = {-1, connection->id, .traffic.is_mid_match = source->is_mid_match},
                   .is_own_bot = supervisor != NULL,
                   .hear = hear_live,
                   .context = replayer},
        .faults = options->faults,
        .awaited = {.awaits_commands = options->awaits_commands,
                    .starts_mid_match = connection->paced_from_us > connection->start_us,
                    .has_all_commands = connection->run != 0},
        .path_finder = options->computes_paths ? path_finder_new() : NULL,
        .recorded_lines.side = SIDE_CLIENT,
        .result = {.connection = connection->id, .last_time_us = connection->start_us},
    };
    ARRAY_PUSH(&replayer->result.batch_times_us, connection->start_us);
    read_ahead(replayer);
    return replayer;
}

void replayer_connect(struct replayer *replayer, int fd)
{
    replayer->client.connection.fd = fd;
    supervisor_adopt(replayer->supervisor, &replayer->client.connection);
    if (replayer->client.is_own_bot && !supervisor_is_in_lockstep(replayer->supervisor))
        replayer->patient_until_us = clock_monotonic_us() + TIME_TO_PROBE_US;
}

/* A client that leaves where the recorded one did, or after the last line, has not left early. */
static bool has_left_early(struct replayer *replayer)
{
    const int64_t last_batch = replayer->awaited.frames.batch + BATCHES_OF_GRACE;

    for (struct record record; replayer->state == REPLAYER_SENDING &&
                               !replayer->has_recorded_client_left &&
                               replayer->awaited.frames.batch <= last_batch &&
                               replayer->source->next(replayer->source, &record);) {
        if (record.side == SIDE_SERVER)
            awaited_commands_note_read(&replayer->awaited, record.bytes);
        else if (record.kind != RECORD_DATA || replayer->source->connection.run != 0)
            hear_recorded(replayer, record);
    }
    return replayer->state == REPLAYER_SENDING && !replayer->has_recorded_client_left;
}

/* A script may test whether the port is open before it starts the bot. */
static bool was_probed(const struct replayer *replayer)
{
    const struct client *const client = &replayer->client;

    return client->is_own_bot && client->connection.traffic.bytes_sent == 0 &&
           client->connection.traffic.bytes_heard == 0 && replayer->state < REPLAYER_CLOSING;
}

static void note_if_gone(struct replayer *replayer)
{
    struct client *const client = &replayer->client;
    struct supervisor *const supervisor = replayer->supervisor;

    if (!client->is_gone || replayer->state == REPLAYER_DONE)
        return;
    client_close(client, false);
    if (was_probed(replayer)) {
        client->is_gone = client->has_closed = client->is_hung_up_on = false;
        return;
    }
    replayer->result.has_left_early = has_left_early(replayer);
    replayer->state = REPLAYER_DONE;
    supervisor_note_close(supervisor, &client->connection, SIDE_CLIENT);
    if (replayer->result.has_left_early)
        supervisor_fail(supervisor, FAILURE_LEFT, &client->connection);
}

void replayer_listen(struct replayer *replayer, short events)
{
    if (replayer->client.connection.fd < 0)
        return;
    client_listen(&replayer->client, events);
    supervisor_note_commands(replayer->supervisor, &replayer->client.connection);
    note_if_gone(replayer);
}

enum replayer_need replayer_need(struct replayer *replayer, struct awaited_command *expected)
{
    const struct bot_connection *const connection = &replayer->client.connection;

    if (connection->fd < 0)
        return NEEDS_CONNECTION;
    if (replayer->state == REPLAYER_CLOSING)
        return connection->is_behind && bot_connection_is_of_player(connection) ? NEEDS_READING
                                                                                : NEEDS_NOTHING;
    if (replayer->client.is_full)
        return NEEDS_READING;
    return replayer->state == REPLAYER_SENDING && !replayer->has_begun_read &&
                   awaited_commands_pending(&replayer->awaited, expected)
               ? NEEDS_COMMAND
               : NEEDS_NOTHING;
}

static size_t send_bytes(struct replayer *replayer, struct span bytes, int64_t time_us)
{
    struct play_result *const result = &replayer->result;

    supervisor_note_delivery(replayer->supervisor, &replayer->client.connection, time_us);
    const struct span sent = span_head(bytes, client_send(&replayer->client, bytes));
    tell_tap(replayer, (struct record){time_us, .bytes = sent});
    if (replayer->path_finder != NULL)
        path_finder_note_sent(replayer->path_finder, sent);
    if (replayer->options->console != NULL)
        console_note_read(replayer->options->console, result->connection, result->last_time_us,
                          &replayer->shown_lines, sent);
    while (replayer->options->logs_commands &&
           result->batch_times_us.count <= (size_t)frame_position_of(replayer)->batch)
        ARRAY_PUSH(&result->batch_times_us, result->last_time_us);
    return sent.size;
}

/* Returns whether it has a reply to send before the next read. */
static bool compute_path(struct replayer *replayer)
{
    const struct traffic_summary *const traffic = &replayer->client.connection.traffic;
    const struct request *const request =
        replayer->path_finder != NULL && traffic->frames.depth == 0 &&
                splitter_partial(&traffic->sent).size == 0
            ? reply_ids_find_unrecorded(&replayer->reply_ids, GB_GETPATH)
            : NULL;

    replayer->computed.size = 0;
    if (request == NULL || !path_finder_answer(replayer->path_finder, buffer_span(&request->line),
                                               &replayer->computed))
        return false;
    if (!replayer->options->is_quiet)
        log_note("computed an answer to %.*s", SPAN_ARGS(buffer_span(&request->line)));
    reply_ids_forget(&replayer->reply_ids, request);
    replayer->result.computed_paths++;
    return true;
}

static void begin_read(struct replayer *replayer)
{
    replayer->has_begun_read = true;
    replayer->is_sending_computed = compute_path(replayer);
    if (replayer->is_sending_computed) {
        replayer->unsent = buffer_span(&replayer->computed);
        return;
    }
    replayer->unsent = reply_ids_rewrite(&replayer->reply_ids, replayer->next.bytes);
    if (replayer->options->tap != NULL)
        replayer->unsent = replayer->options->tap->rewrite(
            replayer->options->tap->context, replayer->result.connection, replayer->unsent);
    replayer->result.was_dropped =
        faults_drop(&replayer->faults, replayer->next.time_us, &replayer->unsent.size);
    replayer->result.last_time_us = replayer->next.time_us;
}

static void finish_read(struct replayer *replayer)
{
    if (replayer->is_sending_computed) {
        replayer->has_begun_read = false;
        return;
    }
    report_unanswered(replayer, frame_position_of(replayer)->batch - BATCHES_TO_ANSWER);
    if (!replayer->result.was_dropped) {
        read_ahead(replayer);
        return;
    }
    replayer->state = REPLAYER_ENDING;
    replayer->next.kind = RECORD_RESET;
}

static int64_t send_piece(struct replayer *replayer, int64_t time_us)
{
    int64_t not_before_us = 0;

    if (replayer->patient_until_us != 0 && clock_monotonic_us() < replayer->patient_until_us &&
        (!replayer->has_begun_read || client_has_unread_bytes(&replayer->client)))
        return clock_monotonic_us() + LOOK_AGAIN_US;
    if (!replayer->has_begun_read)
        begin_read(replayer);
    const size_t step = supervisor_read_size(replayer->supervisor, &replayer->client.connection,
                                             replayer->unsent, &not_before_us);
    if (not_before_us != 0 && clock_monotonic_us() < not_before_us)
        return not_before_us;
    const struct span piece =
        span_head(replayer->unsent, faults_piece_size(&replayer->faults, step));
    replayer->unsent = span_skip(replayer->unsent, send_bytes(replayer, piece, time_us));
    if (replayer->unsent.size == 0)
        finish_read(replayer);
    else if (!supervisor_is_in_lockstep(replayer->supervisor))
        replayer->patient_until_us = clock_monotonic_us() + TIME_BETWEEN_PIECES_US;
    return 0;
}

static int64_t hang_up(struct replayer *replayer, int64_t time_us)
{
    const struct span held = reply_ids_take_held(&replayer->reply_ids);
    const bool with_reset = replayer->next.kind == RECORD_RESET;
    struct supervisor *const supervisor = replayer->supervisor;

    if (held.size > 0) {
        send_bytes(replayer, held, time_us);
        return 0;
    }
    if (replayer->client.is_own_bot && !supervisor_is_in_lockstep(replayer->supervisor) &&
        replayer->patient_until_us == 0)
        replayer->patient_until_us = clock_monotonic_us() + TIME_FOR_LAST_COMMANDS_US;
    if (replayer->client.is_own_bot && clock_monotonic_us() < replayer->patient_until_us)
        return replayer->patient_until_us;
    replayer->state = REPLAYER_CLOSING;
    replayer->patient_until_us = clock_monotonic_us() + PATIENCE_AT_CLOSE_US;
    if (supervisor_has_virtual_time(supervisor))
        bot_clock_set(supervisor_clock(supervisor), time_us);
    supervisor_note_close(supervisor, &replayer->client.connection, SIDE_SERVER);
    client_hang_up(&replayer->client, with_reset);
    if (replayer->client.is_own_bot && with_reset) {
        client_close(&replayer->client, true);
        replayer->state = REPLAYER_DONE;
    }
    return 0;
}

/* A command that meets a closed socket is answered with a reset, and that discards data. */
static int64_t finish_closing(struct replayer *replayer)
{
    const bool with_reset = replayer->next.kind == RECORD_RESET;
    const int64_t now_us = clock_monotonic_us();

    if (!replayer->client.is_own_bot && now_us < replayer->patient_until_us) {
        if (client_has_unread_bytes(&replayer->client))
            return now_us + LOOK_AGAIN_US;
        replayer->patient_until_us =
            clock_earlier(replayer->patient_until_us, now_us + TIME_TO_CLOSE_US);
        if (!with_reset && !replayer->client.has_closed)
            return replayer->patient_until_us;
    }
    client_close(&replayer->client, with_reset);
    replayer->state = REPLAYER_DONE;
    return 0;
}

int64_t replayer_step(struct replayer *replayer, int64_t time_us)
{
    int64_t retry_us = 0;

    if (replayer->state == REPLAYER_SENDING)
        retry_us = send_piece(replayer, time_us);
    else if (replayer->state == REPLAYER_ENDING)
        retry_us = hang_up(replayer, time_us);
    else
        retry_us = finish_closing(replayer);
    note_if_gone(replayer);
    return retry_us;
}

void replayer_stop(struct replayer *replayer)
{
    replayer->state = REPLAYER_DONE;
}

struct play_result replayer_take_result(struct replayer *replayer)
{
    const struct traffic_summary *const traffic = &replayer->client.connection.traffic;
    const bool has_bare_lf = replayer->client.commands.has_seen_bare_lf;

    replayer_stop(replayer);
    report_unanswered(replayer, INT64_MAX);
    if (has_bare_lf && !replayer->options->is_quiet)
        log_warning("the bot ends its commands with a bare LF, which the game would not hear");
    struct play_result result = replayer->result;
    result.is_unheard = has_bare_lf && !replayer->recorded_lines.has_seen_bare_lf;
    result.has_joined = traffic->has_heard_init;
    result.batches = traffic->frames.batch;
    traffic_summary_append_place(traffic, &result.place);
    replayer->result = (struct play_result){0};
    return result;
}

void replayer_free(struct replayer *replayer)
{
    client_free(&replayer->client);
    awaited_commands_free(&replayer->awaited);
    reply_ids_free(&replayer->reply_ids);
    path_finder_free(replayer->path_finder);
    buffer_free(&replayer->computed);
    splitter_free(&replayer->recorded_lines);
    splitter_free(&replayer->shown_lines);
    play_result_free(&replayer->result);
    free(replayer);
}
