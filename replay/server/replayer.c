#include "replay/server/replayer.h"

#include "lib/util/clock.h"
#include "lib/util/log.h"

static const int64_t TIME_FOR_LAST_COMMANDS_US = SECOND / 4;

/* These are real, and for clients whose idleness is not known. */
static const int64_t TIME_TO_PROBE_US = 50 * MILLISECOND;
static const int64_t TIME_BETWEEN_PIECES_US = 5 * MILLISECOND;
static const int64_t LOOK_AGAIN_US = 500;

static void hear_command(void *log, struct span command)
{
    play_log_live_command(log, command);
}

struct replayer *replayer_new(const struct play_options *options, struct supervisor *supervisor,
                              struct recording *recording)
{
    struct replayer *const replayer = xmalloc(sizeof *replayer);

    *replayer = (struct replayer){
        .options = options,
        .supervisor = supervisor,
        .client = {.connection.fd = -1,
                   .is_own_bot = supervisor != NULL,
                   .hear = hear_command,
                   .context = &replayer->log},
        .log = {.options = options, .frames = &replayer->client.connection.traffic.frames},
        .faults = options->faults,
        .recording = recording,
    };
    return replayer;
}

static void set_number(struct replayer *replayer, int64_t number)
{
    replayer->client.connection.number = replayer->log.result.connection = number;
}

void replayer_start(struct replayer *replayer, struct traffic_source *source)
{
    const struct source_filter filter = replayer->options->filter;

    replayer->source = filter.wrap != NULL ? filter.wrap(filter.context, source) : source;
    set_number(replayer, source->connection.id);
    replayer->log.result.last_time_us = source->connection.start_us;
    ARRAY_PUSH(&replayer->log.result.batch_times_us, source->connection.start_us);
    replayer_look_ahead(replayer);
}

void replayer_look_ahead(struct replayer *replayer)
{
    if (replayer->state != REPLAYER_IDLE)
        return;
    replayer->step = replayer->source->calls->next_step(replayer->source);
    if (replayer->step.time_us == NEVER)
        return;
    replayer->due_us = faults_delay(&replayer->faults, replayer->step.time_us) +
                       (replayer->step.origin == STEP_SIMULATED ? 0 : replayer->delay_us);
    replayer->state = replayer->step.kind == RECORD_DATA ? REPLAYER_SENDING : REPLAYER_ENDING;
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
    if (was_probed(replayer) && replayer->step.origin != STEP_SIMULATED) {
        client->is_gone = client->has_closed = client->is_hung_up_on = false;
        return;
    }
    replayer->log.result.has_left_early = replayer->state < REPLAYER_CLOSING &&
                                          !replayer->log.result.was_dropped &&
                                          !replayer->source->calls->leave(replayer->source);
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

static void begin_recording(struct replayer *replayer, int64_t time_us)
{
    replayer->has_begun = true;
    replayer->track = recording_open(replayer->recording, &replayer->source->connection, time_us);
    if (replayer->track != NULL)
        set_number(replayer, track_connection(replayer->track)->id);
}

static void record_end(struct replayer *replayer, struct record record, const char *ending)
{
    recording_close(replayer->recording, replayer->track, record, ending);
    replayer->track = NULL;
}

static void pass_on_commands(struct replayer *replayer)
{
    replayer->source->calls->hear(replayer->source, buffer_span(&replayer->client.heard));
    replayer->client.heard.size = 0;
}

void replayer_pass_on(struct replayer *replayer, int64_t time_us)
{
    const struct client *const client = &replayer->client;

    if (!replayer->has_begun && client->connection.fd >= 0)
        begin_recording(replayer, time_us);
    if (client->heard.size > 0) {
        recording_add(
            replayer->recording, replayer->track,
            (struct record){time_us, .side = SIDE_CLIENT, .bytes = buffer_span(&client->heard)});
        pass_on_commands(replayer);
    }
    if (client->is_gone)
        record_end(replayer, (struct record){time_us, .side = SIDE_CLIENT, .kind = RECORD_CLOSE},
                   ENDING_CLOSE);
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
    struct awaited_commands *const awaited = replayer->source->calls->awaited(replayer->source);

    return replayer->state == REPLAYER_SENDING && !replayer->has_begun_read && awaited != NULL &&
                   awaited_commands_pending(awaited, expected)
               ? NEEDS_COMMAND
               : NEEDS_NOTHING;
}

static void begin_read(struct replayer *replayer)
{
    struct play_result *const result = &replayer->log.result;

    replayer->has_begun_read = true;
    replayer->unsent = replayer->source->calls->begin_read(replayer->source);
    result->last_time_us = replayer->step.time_us;
    result->was_dropped =
        faults_drop(&replayer->faults, replayer->step.time_us, &replayer->unsent.size);
}

static void end_read(struct replayer *replayer)
{
    replayer->has_begun_read = false;
    replayer->patient_until_us = 0;
    if (replayer->log.result.was_dropped) {
        replayer->state = REPLAYER_ENDING;
        replayer->step.kind = RECORD_RESET;
        return;
    }
    replayer->source->calls->end_read(replayer->source);
    replayer->state = REPLAYER_IDLE;
    replayer_look_ahead(replayer);
}

/* A piece is recorded whole, since chance decides how much of it the socket takes at once. */
static void send_piece(struct replayer *replayer, size_t most_bytes, int64_t time_us)
{
    if (replayer->unsent_of_piece == 0) {
        replayer->unsent_of_piece = faults_piece_size(&replayer->faults, most_bytes);
        recording_add(replayer->recording, replayer->track,
                      (struct record){time_us, .bytes = span_head(replayer->unsent,
                                                                  replayer->unsent_of_piece)});
    }
    supervisor_note_delivery(replayer->supervisor, &replayer->client.connection, time_us);
    const size_t sent =
        client_send(&replayer->client, span_head(replayer->unsent, replayer->unsent_of_piece));

    play_log_sent(&replayer->log, span_head(replayer->unsent, sent));
    replayer->unsent = span_skip(replayer->unsent, sent);
    replayer->unsent_of_piece -= sent;
}

static int64_t send_read(struct replayer *replayer, int64_t time_us)
{
    int64_t not_before_us = 0;

    if (replayer->patient_until_us != 0 && clock_monotonic_us() < replayer->patient_until_us &&
        (!replayer->has_begun_read || client_has_unread_bytes(&replayer->client)))
        return clock_monotonic_us() + LOOK_AGAIN_US;
    if (!replayer->has_begun_read)
        begin_read(replayer);
    const size_t most_bytes = supervisor_read_size(
        replayer->supervisor, &replayer->client.connection, replayer->unsent, &not_before_us);

    if (not_before_us != 0 && clock_monotonic_us() < not_before_us)
        return not_before_us;
    if (most_bytes > 0)
        send_piece(replayer, most_bytes, time_us);
    if (replayer->unsent.size == 0)
        end_read(replayer);
    else if (!supervisor_is_in_lockstep(replayer->supervisor))
        replayer->patient_until_us = clock_monotonic_us() + TIME_BETWEEN_PIECES_US;
    return 0;
}

static const char *ending_of(const struct replayer *replayer)
{
    if (replayer->log.result.was_dropped ||
        strcmp(replayer->source->connection.ending, ENDING_DROPPED) == 0)
        return ENDING_DROPPED;
    return replayer->step.kind == RECORD_RESET ? ENDING_RESET : ENDING_CLOSE;
}

static int64_t hang_up(struct replayer *replayer, int64_t time_us)
{
    const bool with_reset = replayer->step.kind == RECORD_RESET;
    struct supervisor *const supervisor = replayer->supervisor;

    if (replayer->client.is_own_bot && !supervisor_is_in_lockstep(replayer->supervisor) &&
        replayer->patient_until_us == 0)
        replayer->patient_until_us = clock_monotonic_us() + TIME_FOR_LAST_COMMANDS_US;
    if (replayer->client.is_own_bot && clock_monotonic_us() < replayer->patient_until_us)
        return replayer->patient_until_us;
    replayer->state = REPLAYER_CLOSING;
    record_end(replayer, (struct record){time_us, .kind = replayer->step.kind},
               ending_of(replayer));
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
        client_close_when_read(&replayer->client, replayer->step.kind == RECORD_RESET);

    if (retry_us == 0)
        replayer->state = REPLAYER_DONE;
    return retry_us;
}

int64_t replayer_step(struct replayer *replayer, int64_t time_us)
{
    int64_t retry_us = 0;

    if (replayer->state == REPLAYER_SENDING)
        retry_us = send_read(replayer, time_us);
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

struct play_result replayer_finish(struct replayer *replayer, int64_t time_us)
{
    const struct traffic_summary *const traffic = &replayer->client.connection.traffic;
    const bool has_bare_lf = replayer->client.commands.has_seen_bare_lf;

    replayer_stop(replayer);
    recording_stop(replayer->recording, replayer->track, time_us);
    pass_on_commands(replayer);
    replayer->source->calls->release(replayer->source);
    if (has_bare_lf && !replayer->options->is_quiet)
        log_warning("the bot ends its commands with a bare LF, which the game would not hear");
    struct play_result result = replayer->log.result;
    result.is_unheard = has_bare_lf && !replayer->log.has_recorded_bare_lf;
    result.has_joined = traffic->has_heard_init;
    result.batches = traffic->frames.batch;
    traffic_summary_append_place(traffic, &result.place);
    replayer->log.result = (struct play_result){0};
    return result;
}

void replayer_free(struct replayer *replayer)
{
    client_free(&replayer->client);
    play_log_free(&replayer->log);
    free(replayer);
}
