#include "replay/server/replayer.h"

#include "lib/util/clock.h"
#include "lib/util/log.h"

enum { BATCHES_TO_ANSWER = 8 };

static const int64_t TIME_FOR_LAST_COMMANDS_US = SECOND / 4;

/* These are real, and for clients whose idleness is not known. */
static const int64_t TIME_TO_PROBE_US = 50 * MILLISECOND;
static const int64_t TIME_BETWEEN_PIECES_US = 5 * MILLISECOND;
static const int64_t LOOK_AGAIN_US = 500;

static const struct frame_position *frames_of(const struct replayer *replayer)
{
    return &replayer->client.connection.traffic.frames;
}

static void hear_live(void *context, struct span command)
{
    struct replayer *const replayer = context;

    recorded_server_hear(&replayer->server, command, frames_of(replayer)->batch);
    play_log_live_command(&replayer->log, command);
}

static void hear_recorded(void *log, struct span command)
{
    play_log_recorded_command(log, command);
}

static void report_unanswered(struct replayer *replayer, int64_t up_to_batch)
{
    for (const struct open_request *request;
         (request = reply_ids_next_overdue(&replayer->server.reply_ids, up_to_batch)) != NULL;)
        play_log_unanswered(&replayer->log, request);
}

static void prepare_next_step(struct replayer *replayer)
{
    const struct record *const next = &replayer->server.next;

    replayer->due_us = faults_delay(&replayer->faults, next->time_us) + replayer->delay_us;
    replayer->state = next->kind == RECORD_DATA ? REPLAYER_SENDING : REPLAYER_ENDING;
    replayer->has_begun_read = false;
    replayer->patient_until_us = 0;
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
        .client = {.connection = {.fd = -1,
                                  .number = connection->id,
                                  .traffic.is_mid_match = source->is_mid_match},
                   .is_own_bot = supervisor != NULL,
                   .hear = hear_live,
                   .context = replayer},
        .server = {.source = source,
                   .hear_recorded = hear_recorded,
                   .context = &replayer->log,
                   .path_finder = options->computes_paths ? path_finder_new() : NULL,
                   .awaited.awaits_commands = options->awaits_commands},
        .log = {.options = options,
                .frames = &replayer->client.connection.traffic.frames,
                .result = {.connection = connection->id, .last_time_us = connection->start_us}},
        .faults = options->faults,
    };
    ARRAY_PUSH(&replayer->log.result.batch_times_us, connection->start_us);
    recorded_server_start(&replayer->server);
    prepare_next_step(replayer);
    return replayer;
}

void replayer_connect(struct replayer *replayer, int fd)
{
    replayer->client.connection.fd = fd;
    supervisor_adopt(replayer->supervisor, &replayer->client.connection);
    if (replayer->client.is_own_bot && !supervisor_is_in_lockstep(replayer->supervisor))
        replayer->patient_until_us = clock_monotonic_us() + TIME_TO_PROBE_US;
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
    replayer->log.result.has_left_early =
        replayer->state == REPLAYER_SENDING && !recorded_server_was_left_here(&replayer->server);
    replayer->state = REPLAYER_DONE;
    supervisor_note_close(supervisor, &client->connection, SIDE_CLIENT);
    if (replayer->log.result.has_left_early)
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
                   awaited_commands_pending(&replayer->server.awaited, expected)
               ? NEEDS_COMMAND
               : NEEDS_NOTHING;
}

static size_t send_bytes(struct replayer *replayer, struct span bytes, int64_t time_us)
{
    supervisor_note_delivery(replayer->supervisor, &replayer->client.connection, time_us);
    const struct span sent = span_head(bytes, client_send(&replayer->client, bytes));
    if (replayer->server.path_finder != NULL)
        path_finder_note_sent(replayer->server.path_finder, sent);
    play_log_sent(&replayer->log, sent, time_us);
    return sent.size;
}

/* A reply to send before the next read, or nothing. It cannot go inside a frame or a line. */
static struct span compute_path(struct replayer *replayer)
{
    const struct traffic_summary *const traffic = &replayer->client.connection.traffic;
    struct buffer request = {0};
    const struct span reply =
        traffic->frames.depth == 0 && splitter_partial(&traffic->sent).size == 0
            ? recorded_server_compute_path(&replayer->server, &request)
            : SPAN("");

    replayer->log.result.computed_paths += reply.size > 0;
    if (reply.size > 0 && !replayer->options->is_quiet)
        log_note("computed an answer to %s", buffer_text(&request));
    buffer_free(&request);
    return reply;
}

static void begin_read(struct replayer *replayer)
{
    replayer->has_begun_read = true;
    replayer->unsent = compute_path(replayer);
    replayer->is_sending_computed = replayer->unsent.size > 0;
    if (replayer->is_sending_computed)
        return;
    replayer->unsent = reply_ids_rewrite(&replayer->server.reply_ids, replayer->server.next.bytes);
    if (replayer->options->tap != NULL)
        replayer->unsent = replayer->options->tap->rewrite(
            replayer->options->tap->context, replayer->log.result.connection, replayer->unsent);
    replayer->log.result.was_dropped =
        faults_drop(&replayer->faults, replayer->server.next.time_us, &replayer->unsent.size);
    replayer->log.result.last_time_us = replayer->server.next.time_us;
}

static void finish_read(struct replayer *replayer)
{
    if (replayer->is_sending_computed) {
        replayer->has_begun_read = false;
        return;
    }
    report_unanswered(replayer, frames_of(replayer)->batch - BATCHES_TO_ANSWER);
    if (!replayer->log.result.was_dropped) {
        recorded_server_advance(&replayer->server);
        prepare_next_step(replayer);
        return;
    }
    replayer->state = REPLAYER_ENDING;
    replayer->server.next.kind = RECORD_RESET;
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
    const struct span held = reply_ids_take_held(&replayer->server.reply_ids);
    const bool with_reset = replayer->server.next.kind == RECORD_RESET;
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

static int64_t finish_closing(struct replayer *replayer)
{
    const int64_t retry_us =
        client_close_when_read(&replayer->client, replayer->server.next.kind == RECORD_RESET);

    if (retry_us == 0)
        replayer->state = REPLAYER_DONE;
    return retry_us;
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
    struct play_result result = replayer->log.result;
    result.is_unheard = has_bare_lf && !replayer->server.recorded_lines.has_seen_bare_lf;
    result.has_joined = traffic->has_heard_init;
    result.batches = traffic->frames.batch;
    traffic_summary_append_place(traffic, &result.place);
    replayer->log.result = (struct play_result){0};
    return result;
}

void replayer_free(struct replayer *replayer)
{
    client_free(&replayer->client);
    recorded_server_free(&replayer->server);
    play_log_free(&replayer->log);
    free(replayer);
}
