#include "replay/player.h"

#include "lib/util/clock.h"
#include "lib/util/log.h"
#include "replay/player_waits.h"

enum { BATCHES_TO_ANSWER = 8, BATCHES_OF_GRACE = 2 };

static const int64_t TIME_BETWEEN_PIECES_US = 5 * MILLISECOND;
static const int64_t TIME_FOR_LAST_COMMANDS_US = SECOND / 4;

static void log_command(const struct player *player, struct command_log *log, struct span command)
{
    const struct dialogue *const dialogue = &player->client.dialogue;

    if (log != NULL)
        command_log_add(log, dialogue->conversation.batch,
                        span_of(dialogue->conversation.game_time), command);
}

static void hear_live(void *context, struct span command)
{
    struct player *const player = context;

    if (message_word(command).size > 0)
        cues_note_live(&player->cues, message_type(command));
    reply_ids_note_live(&player->reply_ids, command, player->client.dialogue.conversation.batch);
    log_command(player, player->options->live_commands, command);
    if (player->options->console != NULL)
        console_note_command(player->options->console, player->source->connection.id,
                             player->result->last_time_us, command);
}

static void hear_recorded(struct player *player, struct record record)
{
    player->has_recorded_client_left |= record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
    for (struct span command; splitter_next(&player->recorded_lines, &record.bytes, &command);) {
        if (message_word(command).size > 0)
            cues_note_recorded(&player->cues, message_type(command));
        reply_ids_note_recorded(&player->reply_ids, command);
        log_command(player, player->options->recorded_commands, command);
    }
}

static void report_unanswered(struct player *player, int64_t up_to_batch)
{
    struct play_result *const result = player->result;

    for (const struct request *request;
         (request = reply_ids_next_overdue(&player->reply_ids, up_to_batch)) != NULL;) {
        if (result->unanswered_requests++ == 0)
            buffer_append(&result->first_unanswered, buffer_span(&request->line));
        if (!player->options->is_quiet)
            log_warning("the tape has no answer to this request of batch %lld: %.*s",
                        (long long)request->batch, SPAN_ARGS(buffer_span(&request->line)));
    }
}

static void send_in_pieces(struct player *player, struct span bytes)
{
    const int64_t timeout_us = player->client.bot ? player->options->bot.timeout_us : NEVER;

    while (bytes.size > 0 && player_can_go_on(player)) {
        const size_t step = player_is_in_lockstep(player)
                                ? lockstep_step_size(&player->lockstep, bytes)
                                : bytes.size;
        const struct span piece = span_head(bytes, faults_piece_size(&player->faults, step));

        if (!client_send(&player->client, piece, timeout_us)) {
            if (player_can_go_on(player))
                player_give_up(player, timeout_us, NULL);
            return;
        }
        if (player->options->console != NULL)
            console_note_read(player->options->console, player->source->connection.id,
                              player->result->last_time_us, piece);
        bytes = span_skip(bytes, piece.size);
        if (bytes.size > 0 && player_is_in_lockstep(player))
            player_await_idleness(player, bytes);
        else if (bytes.size > 0)
            client_await_reading(&player->client, TIME_BETWEEN_PIECES_US);
    }
    player->has_unsent_read = bytes.size > 0;
}

/* Returns false once the server's side has ended. */
static bool play_server_record(struct player *player, const struct record *record)
{
    const int64_t time_us = faults_delay(&player->faults, record->time_us);

    if (record->kind != RECORD_DATA) {
        player_await_time(player, time_us);
        player->ends_with_reset = record->kind == RECORD_RESET;
        return record->kind == RECORD_GAP;
    }
    player->has_unsent_read = true;
    cues_note_read(&player->cues, record->bytes);
    player_await_cues(player, time_us);
    player_await_time(player, time_us);
    player_await_idleness(player, record->bytes);
    if (!player_can_go_on(player))
        return true;

    struct span bytes = reply_ids_rewrite(&player->reply_ids, record->bytes);
    player->result->was_dropped = faults_drop(&player->faults, record->time_us, &bytes.size);
    player->ends_with_reset = player->result->was_dropped;
    player->result->last_time_us = record->time_us;
    if (player->client.bot != NULL)
        bot_set_clock(player->client.bot, time_us + player->clock_offset_us);
    send_in_pieces(player, bytes);
    report_unanswered(player, player->client.dialogue.conversation.batch - BATCHES_TO_ANSWER);
    return !player->ends_with_reset;
}

/* A client that leaves where the recorded one did, or after the last line, has not left early. */
static bool has_left_early(struct player *player)
{
    const int64_t last_batch = player->cues.conversation.batch + BATCHES_OF_GRACE;
    bool has_more = player->has_unsent_read;

    for (struct record record; !player->has_recorded_client_left &&
                               player->cues.conversation.batch <= last_batch &&
                               player->source->next(player->source, &record);) {
        if (record.side == SIDE_CLIENT) {
            player->has_recorded_client_left =
                record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
        } else if (record.kind == RECORD_DATA) {
            has_more = true;
            cues_note_read(&player->cues, record.bytes);
        }
    }
    return has_more && !player->has_recorded_client_left;
}

static void finish(struct player *player)
{
    const int64_t deadline_us = clock_monotonic_us() + TIME_FOR_LAST_COMMANDS_US;
    struct play_result *const result = player->result;

    if (player_can_go_on(player))
        send_in_pieces(player, reply_ids_take_held(&player->reply_ids));
    player_await_idleness(player, SPAN(""));
    while (player->client.bot != NULL && !player_is_in_lockstep(player) &&
           player_can_go_on(player) && clock_monotonic_us() < deadline_us)
        player_wait_until(player, deadline_us);
    report_unanswered(player, INT64_MAX);
    result->is_unheard =
        player->client.commands.has_seen_bare_lf && !player->recorded_lines.has_seen_bare_lf;
    if (player->client.commands.has_seen_bare_lf && !player->options->is_quiet)
        log_warning("the bot ends its commands with a bare LF, which the game would not hear");
    result->has_closed_first = player->client.is_gone;
    if (player->client.is_gone && result->failure.kind == FAILURE_NONE && has_left_early(player))
        result->failure.kind = FAILURE_LEFT;
    client_hang_up(&player->client, player->ends_with_reset);
    result->dialogue = player->client.dialogue;
}

void player_run(struct record_source *source, int fd, struct bot *bot,
                const struct play_options *options, struct play_result *result)
{
    const struct connection *const connection = &source->connection;
    struct player player = {
        .source = source,
        .options = options,
        .result = result,
        .client = {.fd = fd,
                   .bot = bot,
                   .keyboard_fd = options->console ? options->console->fd : -1,
                   .hear = hear_live,
                   .context = &player},
        .lockstep = {.bot = bot,
                     .options = &options->bot,
                     .dialogue = &player.client.dialogue,
                     .fd = fd},
        .pace = {options->speed, clock_later(connection->start_us, connection->paced_from_us),
                 clock_monotonic_us()},
        .faults = options->faults,
        .cues = {.awaits_commands = options->awaits_commands,
                 .starts_mid_match = connection->paced_from_us > connection->start_us},
        .recorded_lines.side = SIDE_CLIENT,
        .clock_offset_us = connection->clock_origin_us - connection->start_us,
    };
    struct record record;

    *result = (struct play_result){.last_time_us = connection->start_us};
    player.client.dialogue.is_mid_match = source->is_mid_match;
    for (bool is_open = true;
         is_open && player_can_go_on(&player) && source->next(source, &record);) {
        if (record.side == SIDE_CLIENT)
            hear_recorded(&player, record);
        else
            is_open = play_server_record(&player, &record);
    }
    finish(&player);
    cues_free(&player.cues);
    reply_ids_free(&player.reply_ids);
    splitter_free(&player.recorded_lines);
}

void play_result_free(struct play_result *result)
{
    dialogue_free(&result->dialogue);
    buffer_free(&result->first_unanswered);
}
