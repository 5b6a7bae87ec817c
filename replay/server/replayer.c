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

static bool is_in_lockstep(const struct player *player)
{
    return player->supervisor != NULL && (player->options->bot.controls & CONTROL_LOCKSTEP);
}

static const struct conversation *conversation_of(const struct player *player)
{
    return &player->client.connection.dialogue.conversation;
}

static void log_command(const struct player *player, struct command_log *log, struct span command)
{
    if (player->options->logs_commands)
        command_log_add(log, conversation_of(player)->batch,
                        span_of(conversation_of(player)->game_time), command);
}

static void tell_tap(const struct player *player, struct record record)
{
    const struct play_tap *const tap = player->options->tap;

    if (tap != NULL)
        tap->note(tap->context, player->result.connection, record);
}

static void hear_live(void *context, struct span command)
{
    struct player *const player = context;

    if (message_word(command).size > 0)
        cues_note_live(&player->cues, message_type(command));
    if (message_word(command).size > 0 && !message_is_heard_by_server(command) &&
        player->result.first_ignored.size == 0) {
        buffer_append(&player->result.first_ignored, command);
        if (!player->options->is_quiet)
            log_warning("the game would ignore '%.*s': " TYPE_RULE,
                        SPAN_ARGS(span_head(command, 200)));
    }
    reply_ids_note_live(&player->reply_ids, command, conversation_of(player)->batch);
    log_command(player, &player->result.live, command);
    tell_tap(player, (struct record){.side = SIDE_CLIENT, .bytes = command});
    if (player->options->console != NULL)
        console_note_command(player->options->console, player->result.connection,
                             player->result.last_time_us, command);
}

static void hear_recorded(struct player *player, struct record record)
{
    player->has_recorded_client_left |= record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
    for (struct span command; splitter_next(&player->recorded_lines, &record.bytes, &command);) {
        if (message_word(command).size > 0)
            cues_note_recorded(&player->cues, message_type(command));
        reply_ids_note_recorded(&player->reply_ids, command);
        log_command(player, &player->result.recorded, command);
    }
}

static void report_unanswered(struct player *player, int64_t up_to_batch)
{
    struct play_result *const result = &player->result;

    for (const struct request *request;
         (request = reply_ids_next_overdue(&player->reply_ids, up_to_batch)) != NULL;) {
        if (result->unanswered_requests++ == 0)
            buffer_append(&result->first_unanswered, buffer_span(&request->line));
        if (!player->options->is_quiet)
            log_warning("the tape has no answer to this request of batch %lld: %.*s",
                        (long long)request->batch, SPAN_ARGS(buffer_span(&request->line)));
    }
}

static struct record make_up_end(const struct player *player)
{
    const struct connection *const connection = &player->source->connection;
    const bool is_cut_off = strcmp(connection->ending, ENDING_UNKNOWN) == 0;

    return (struct record){.time_us = clock_later(connection->end_us, player->next.time_us) +
                                      (is_cut_off ? TIME_FOR_LAST_COMMANDS_US : 0),
                           .kind = RECORD_CLOSE};
}

/* Moves on to the server's next record, and takes in the recorded commands before it. */
static void read_ahead(struct player *player)
{
    struct record record;

    while (!(player->is_next_made_up = !player->source->next(player->source, &record)) &&
           (record.side == SIDE_CLIENT || record.kind == RECORD_GAP))
        if (record.side == SIDE_CLIENT)
            hear_recorded(player, record);
    player->next = player->is_next_made_up ? make_up_end(player) : record;
    player->due_us = faults_delay(&player->faults, player->next.time_us) + player->delay_us;
    player->state = player->next.kind == RECORD_DATA ? PLAYER_SENDING : PLAYER_ENDING;
    player->has_begun_read = false;
    player->patient_until_us = 0;
    cues_note_read(&player->cues, player->next.bytes);
}

struct player *player_new(struct record_source *source, const struct play_options *options,
                          struct supervisor *supervisor)
{
    const struct connection *const connection = &source->connection;
    struct player *const player = xmalloc(sizeof *player);

    *player = (struct player){
        .source = source,
        .options = options,
        .supervisor = supervisor,
        .client = {.connection = {-1, connection->id,
                                  .dialogue.is_mid_match = source->is_mid_match},
                   .is_own_bot = supervisor != NULL,
                   .hear = hear_live,
                   .context = player},
        .faults = options->faults,
        .cues = {.awaits_commands = options->awaits_commands,
                 .starts_mid_match = connection->paced_from_us > connection->start_us,
                 .has_all_commands = connection->run != 0},
        .path_finder = options->computes_paths ? path_finder_new() : NULL,
        .recorded_lines.side = SIDE_CLIENT,
        .result = {.connection = connection->id, .last_time_us = connection->start_us},
    };
    ARRAY_PUSH(&player->result.batch_times_us, connection->start_us);
    read_ahead(player);
    return player;
}

void player_connect(struct player *player, int fd)
{
    player->client.connection.fd = fd;
    if (player->supervisor == NULL)
        return;
    supervisor_adopt(player->supervisor, &player->client.connection);
    if (!is_in_lockstep(player))
        player->patient_until_us = clock_monotonic_us() + TIME_TO_PROBE_US;
}

/* A client that leaves where the recorded one did, or after the last line, has not left early. */
static bool has_left_early(struct player *player)
{
    const int64_t last_batch = player->cues.conversation.batch + BATCHES_OF_GRACE;

    for (struct record record; player->state == PLAYER_SENDING &&
                               !player->has_recorded_client_left &&
                               player->cues.conversation.batch <= last_batch &&
                               player->source->next(player->source, &record);) {
        if (record.side == SIDE_SERVER)
            cues_note_read(&player->cues, record.bytes);
        else if (record.kind != RECORD_DATA || player->source->connection.run != 0)
            hear_recorded(player, record);
    }
    return player->state == PLAYER_SENDING && !player->has_recorded_client_left;
}

/* A script may test whether the port is open before it starts the bot. */
static bool was_probed(const struct player *player)
{
    const struct client *const client = &player->client;

    return client->is_own_bot && client->connection.dialogue.bytes_sent == 0 &&
           client->connection.dialogue.bytes_heard == 0 && player->state < PLAYER_CLOSING;
}

static void note_if_gone(struct player *player)
{
    struct client *const client = &player->client;
    struct supervisor *const supervisor = player->supervisor;

    if (!client->is_gone || player->state == PLAYER_DONE)
        return;
    client_close(client, false);
    if (was_probed(player)) {
        client->is_gone = client->has_closed = client->is_hung_up_on = false;
        return;
    }
    player->result.has_left_early = has_left_early(player);
    player->state = PLAYER_DONE;
    if (supervisor == NULL)
        return;
    supervisor_note_close(supervisor, &client->connection, SIDE_CLIENT);
    if (player->result.has_left_early && !supervisor->judge.is_dismissed)
        judge_fail(&supervisor->judge, (struct failure){.kind = FAILURE_LEFT}, &client->connection);
}

void player_listen(struct player *player, short events)
{
    if (player->client.connection.fd < 0)
        return;
    client_listen(&player->client, events);
    if (player->supervisor != NULL)
        supervisor_note_commands(player->supervisor, &player->client.connection);
    note_if_gone(player);
}

enum player_need player_need(struct player *player, struct cue *cue)
{
    const struct bot_connection *const connection = &player->client.connection;

    if (connection->fd < 0)
        return NEEDS_CONNECTION;
    if (player->state == PLAYER_CLOSING)
        return connection->is_behind && bot_connection_is_of_player(connection) ? NEEDS_READING
                                                                                : NEEDS_NOTHING;
    if (player->client.is_full)
        return NEEDS_READING;
    return player->state == PLAYER_SENDING && !player->has_begun_read &&
                   cues_pending(&player->cues, cue)
               ? NEEDS_COMMAND
               : NEEDS_NOTHING;
}

static size_t send_bytes(struct player *player, struct span bytes, int64_t time_us)
{
    struct play_result *const result = &player->result;

    if (player->supervisor != NULL)
        supervisor_note_delivery(player->supervisor, &player->client.connection, time_us);
    const struct span sent = span_head(bytes, client_send(&player->client, bytes));
    tell_tap(player, (struct record){time_us, .bytes = sent});
    if (player->path_finder != NULL)
        path_finder_note_sent(player->path_finder, sent);
    if (player->options->console != NULL)
        console_note_read(player->options->console, result->connection, result->last_time_us,
                          &player->shown_lines, sent);
    while (player->options->logs_commands &&
           result->batch_times_us.count <= (size_t)conversation_of(player)->batch)
        ARRAY_PUSH(&result->batch_times_us, result->last_time_us);
    return sent.size;
}

/* Returns whether it has a reply to send before the next read. */
static bool compute_path(struct player *player)
{
    const struct dialogue *const dialogue = &player->client.connection.dialogue;
    const struct request *const request =
        player->path_finder != NULL && dialogue->conversation.depth == 0 &&
                splitter_partial(&dialogue->sent).size == 0
            ? reply_ids_find_unrecorded(&player->reply_ids, GB_GETPATH)
            : NULL;

    player->computed.size = 0;
    if (request == NULL ||
        !path_finder_answer(player->path_finder, buffer_span(&request->line), &player->computed))
        return false;
    if (!player->options->is_quiet)
        log_note("computed an answer to %.*s", SPAN_ARGS(buffer_span(&request->line)));
    reply_ids_forget(&player->reply_ids, request);
    player->result.computed_paths++;
    return true;
}

static void begin_read(struct player *player)
{
    player->has_begun_read = true;
    player->is_sending_computed = compute_path(player);
    if (player->is_sending_computed) {
        player->unsent = buffer_span(&player->computed);
        return;
    }
    player->unsent = reply_ids_rewrite(&player->reply_ids, player->next.bytes);
    if (player->options->tap != NULL)
        player->unsent = player->options->tap->rewrite(player->options->tap->context,
                                                       player->result.connection, player->unsent);
    player->result.was_dropped =
        faults_drop(&player->faults, player->next.time_us, &player->unsent.size);
    player->result.last_time_us = player->next.time_us;
}

static void finish_read(struct player *player)
{
    if (player->is_sending_computed) {
        player->has_begun_read = false;
        return;
    }
    report_unanswered(player, conversation_of(player)->batch - BATCHES_TO_ANSWER);
    if (!player->result.was_dropped) {
        read_ahead(player);
        return;
    }
    player->state = PLAYER_ENDING;
    player->next.kind = RECORD_RESET;
}

static int64_t send_piece(struct player *player, int64_t time_us)
{
    int64_t not_before_us = 0;

    if (player->patient_until_us != 0 && clock_monotonic_us() < player->patient_until_us &&
        (!player->has_begun_read || client_has_unread_bytes(&player->client)))
        return clock_monotonic_us() + LOOK_AGAIN_US;
    if (!player->has_begun_read)
        begin_read(player);
    const size_t step =
        player->supervisor != NULL
            ? lockstep_step_size(&player->supervisor->lockstep, &player->client.connection,
                                 player->unsent, &not_before_us)
            : player->unsent.size;
    if (not_before_us != 0 && clock_monotonic_us() < not_before_us)
        return not_before_us;
    const struct span piece = span_head(player->unsent, faults_piece_size(&player->faults, step));
    player->unsent = span_skip(player->unsent, send_bytes(player, piece, time_us));
    if (player->unsent.size == 0)
        finish_read(player);
    else if (!is_in_lockstep(player))
        player->patient_until_us = clock_monotonic_us() + TIME_BETWEEN_PIECES_US;
    return 0;
}

static int64_t hang_up(struct player *player, int64_t time_us)
{
    const struct span held = reply_ids_take_held(&player->reply_ids);
    const bool with_reset = player->next.kind == RECORD_RESET;
    struct supervisor *const supervisor = player->supervisor;

    if (held.size > 0) {
        send_bytes(player, held, time_us);
        return 0;
    }
    if (supervisor != NULL && !is_in_lockstep(player) && player->patient_until_us == 0)
        player->patient_until_us = clock_monotonic_us() + TIME_FOR_LAST_COMMANDS_US;
    if (supervisor != NULL && clock_monotonic_us() < player->patient_until_us)
        return player->patient_until_us;
    player->state = PLAYER_CLOSING;
    player->patient_until_us = clock_monotonic_us() + PATIENCE_AT_CLOSE_US;
    if (supervisor != NULL) {
        /* Release 1 did not move the clock for the end. */
        if (!supervisor->options.is_release_1)
            bot_clock_set(&supervisor->clock, time_us);
        supervisor_note_close(supervisor, &player->client.connection, SIDE_SERVER);
    }
    client_hang_up(&player->client, with_reset);
    if (supervisor != NULL && with_reset) {
        client_close(&player->client, true);
        player->state = PLAYER_DONE;
    }
    return 0;
}

/* A command that meets a closed socket is answered with a reset, and that discards data. */
static int64_t finish_closing(struct player *player)
{
    const bool with_reset = player->next.kind == RECORD_RESET;
    const int64_t now_us = clock_monotonic_us();

    if (player->supervisor == NULL && now_us < player->patient_until_us) {
        if (client_has_unread_bytes(&player->client))
            return now_us + LOOK_AGAIN_US;
        player->patient_until_us =
            clock_earlier(player->patient_until_us, now_us + TIME_TO_CLOSE_US);
        if (!with_reset && !player->client.has_closed)
            return player->patient_until_us;
    }
    client_close(&player->client, with_reset);
    player->state = PLAYER_DONE;
    return 0;
}

int64_t player_step(struct player *player, int64_t time_us)
{
    int64_t retry_us = 0;

    if (player->state == PLAYER_SENDING)
        retry_us = send_piece(player, time_us);
    else if (player->state == PLAYER_ENDING)
        retry_us = hang_up(player, time_us);
    else
        retry_us = finish_closing(player);
    note_if_gone(player);
    return retry_us;
}

void player_stop(struct player *player)
{
    player->state = PLAYER_DONE;
}

struct play_result player_take_result(struct player *player)
{
    const struct dialogue *const dialogue = &player->client.connection.dialogue;
    const bool has_bare_lf = player->client.commands.has_seen_bare_lf;

    player_stop(player);
    report_unanswered(player, INT64_MAX);
    if (has_bare_lf && !player->options->is_quiet)
        log_warning("the bot ends its commands with a bare LF, which the game would not hear");
    struct play_result result = player->result;
    result.is_unheard = has_bare_lf && !player->recorded_lines.has_seen_bare_lf;
    result.has_joined = dialogue->has_heard_init;
    result.batches = dialogue->conversation.batch;
    dialogue_append_place(dialogue, &result.place);
    player->result = (struct play_result){0};
    return result;
}

void player_free(struct player *player)
{
    client_free(&player->client);
    cues_free(&player->cues);
    reply_ids_free(&player->reply_ids);
    path_finder_free(player->path_finder);
    buffer_free(&player->computed);
    splitter_free(&player->recorded_lines);
    splitter_free(&player->shown_lines);
    play_result_free(&player->result);
    free(player);
}
