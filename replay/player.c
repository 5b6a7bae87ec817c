#include "replay/player.h"

#include "lib/bot/lockstep.h"
#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"
#include "replay/answers.h"
#include "replay/client.h"
#include "replay/cues.h"

enum { BATCHES_TO_ANSWER = 8, BATCHES_OF_GRACE = 2 };

static const int64_t WAIT_WORTH_MENTIONING_US = SECOND / 2;
static const int64_t PATIENCE_FOR_INFERRED_CUE_US = 3 * SECOND;
/* A bot that says something else than the tape has chosen otherwise, and is at no breakpoint. */
static const int64_t PATIENCE_WITH_OTHER_CHOICES_US = SECOND / 4;
static const int64_t TIME_BETWEEN_PIECES_US = 5 * MILLISECOND;
static const int64_t TIME_FOR_LAST_COMMANDS_US = SECOND / 4;

struct player {
    struct reel *reel;
    const struct play_options *options;
    struct play_result *result;
    struct client client;
    struct lockstep lockstep;
    struct pace pace;
    struct faults faults;
    struct cues cues;
    struct answers answers;
    struct splitter recorded_lines;
    int64_t clock_offset_us; /* from tape time to the bot's */
    bool has_recorded_client_left;
    bool has_unsent_read;
    bool ends_with_reset;
};

static void add_to_script(const struct player *player, struct script *script, struct span command)
{
    const struct dialogue *const dialogue = &player->client.dialogue;

    if (script != NULL)
        script_add(script, dialogue->batch, span_of(dialogue->game_time), command);
}

static void hear_live(void *context, struct span command)
{
    struct player *const player = context;

    if (message_word(command).size > 0)
        cues_note_live(&player->cues, message_type(command));
    answers_note_live(&player->answers, command, player->client.dialogue.batch);
    add_to_script(player, player->options->live_commands, command);
    if (player->options->console != NULL)
        console_note_command(player->options->console, player->reel->connection.id,
                             player->result->last_time_us, command);
}

static void hear_recorded(struct player *player, struct record record)
{
    player->has_recorded_client_left |= record.kind == RECORD_CLOSE || record.kind == RECORD_RESET;
    for (struct span command; splitter_next(&player->recorded_lines, &record.bytes, &command);) {
        if (message_word(command).size > 0)
            cues_note_recorded(&player->cues, message_type(command));
        answers_note_recorded(&player->answers, command);
        add_to_script(player, player->options->recorded_commands, command);
    }
}

static bool can_go_on(const struct player *player)
{
    return !player->client.is_gone && player->result->failure.kind == FAILURE_NONE &&
           !interrupt_requested();
}

static void wait_until(struct player *player, int64_t deadline_us)
{
    struct console *const console = player->options->console;

    if (console != NULL)
        console_show_status(console, &player->client.dialogue, player->result->last_time_us);
    if (client_wait(&player->client, deadline_us) && console != NULL)
        console_read_keys(console);
}

static bool is_in_lockstep(const struct player *player)
{
    return player->client.bot != NULL && (player->options->bot.controls & CONTROL_LOCKSTEP);
}

static void give_up(struct player *player, int64_t waited_us, const char *awaited)
{
    const bool is_spinning = player->lockstep.busy_looks > 0
                                 ? lockstep_is_spinning(&player->lockstep)
                                 : bot_activity(player->client.bot) == ACTIVITY_RUNNING;

    player->result->failure = (struct failure){
        .kind = is_spinning ? FAILURE_SPUN : FAILURE_HUNG,
        .waited_us = waited_us,
        .awaited = awaited,
    };
}

static void await_idleness(struct player *player)
{
    const struct bot_options *const bot = &player->options->bot;
    const int64_t patience_us = player->client.dialogue.batch == 0
                                    ? clock_later(bot->connect_timeout_us, bot->timeout_us)
                                    : bot->timeout_us;
    const int64_t deadline_us = clock_monotonic_us() + patience_us;
    int64_t retry_us = 0;

    if (!is_in_lockstep(player))
        return;
    while (can_go_on(player) && !lockstep_is_ready(&player->lockstep, &retry_us)) {
        if (clock_monotonic_us() < deadline_us)
            wait_until(player, retry_us);
        else
            give_up(player, patience_us, NULL);
    }
    client_listen(&player->client);
}

static bool can_do_without(const struct player *player, const struct cue *cue)
{
    return cue->is_inferred || (!cue->is_handshake && player->cues.has_heard);
}

static int64_t patience_for(const struct player *player, const struct cue *cue)
{
    if (can_do_without(player, cue))
        return cue->is_inferred ? PATIENCE_FOR_INFERRED_CUE_US : PATIENCE_WITH_OTHER_CHOICES_US;
    if (player->options->cue_timeout_us > 0)
        return player->options->cue_timeout_us;
    return player->client.bot != NULL ? player->options->bot.connect_timeout_us : NEVER / 2;
}

static void mention(const struct player *player, const struct cue *cue, const char *name)
{
    const struct console *const console = player->options->console;
    const bool can_skip = !cue->is_handshake && console != NULL && console->fd >= 0;

    log_note("waiting for the bot's %s%s", name,
             can_skip ? "; s skips it, l ends the lockstep" : "");
}

static bool is_still_pending(struct player *player, const struct cue *cue)
{
    struct cue pending;

    return cues_pending(&player->cues, &pending) && pending.command == cue->command;
}

static void await_cue(struct player *player, const struct cue *cue)
{
    struct console *const console = player->options->console;
    const char *const name =
        cue->command != GB_UNKNOWN ? message_type_name(cue->command) : "command";
    const int64_t start_us = clock_monotonic_us();
    int64_t mention_us = player->options->is_quiet ? NEVER : start_us + WAIT_WORTH_MENTIONING_US;

    if (cue->is_handshake && player->client.bot == NULL)
        mention_us = start_us;
    while (can_go_on(player) && is_still_pending(player, cue)) {
        const int64_t deadline_us = start_us + patience_for(player, cue);
        const bool is_late = clock_monotonic_us() >= deadline_us;

        if (clock_monotonic_us() >= mention_us) {
            mention(player, cue, name);
            mention_us = NEVER;
        }
        if ((console != NULL &&
             (console->wants_to_skip || (console->ends_lockstep && !cue->is_handshake))) ||
            (can_do_without(player, cue) && (is_late || player->client.has_closed)))
            cues_waive(&player->cues, cue);
        else if (player->client.has_closed)
            player->client.is_gone = true;
        else if (is_late)
            give_up(player, deadline_us - start_us, name);
        else
            wait_until(player, clock_earlier(deadline_us, mention_us));
    }
    player->result->longest_cue_us =
        clock_later(player->result->longest_cue_us, clock_monotonic_us() - start_us);
}

static void await_cues(struct player *player, int64_t time_us)
{
    for (struct cue cue; can_go_on(player) && cues_pending(&player->cues, &cue);) {
        await_cue(player, &cue);
        pace_resume(&player->pace, time_us, clock_monotonic_us());
    }
    if (player->options->console != NULL)
        player->options->console->wants_to_skip = false;
}

/* Looks at the socket and the keyboard at least once, however late it is. */
static void await_time(struct player *player, int64_t time_us)
{
    struct console *const console = player->options->console;

    do {
        if (console != NULL && console_speed(console) != player->pace.speed)
            pace_change_speed(&player->pace, console_speed(console), player->result->last_time_us,
                              clock_monotonic_us());
        const bool is_paused = console != NULL && console->is_paused;
        if (is_paused)
            console->shown_us = 0;
        wait_until(player, is_paused ? NEVER : pace_due_us(&player->pace, time_us));
        if (is_paused)
            pace_resume(&player->pace, time_us, clock_monotonic_us());
    } while (can_go_on(player) && ((console != NULL && console->is_paused) ||
                                   clock_monotonic_us() < pace_due_us(&player->pace, time_us)));
}

static void report_unanswered(struct player *player, int64_t up_to_batch)
{
    struct play_result *const result = player->result;

    for (const struct request *request;
         (request = answers_next_overdue(&player->answers, up_to_batch)) != NULL;) {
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

    while (bytes.size > 0 && can_go_on(player)) {
        const size_t step =
            is_in_lockstep(player) ? lockstep_step_size(&player->lockstep, bytes) : bytes.size;
        const struct span piece = span_head(bytes, faults_piece_size(&player->faults, step));

        if (!client_send(&player->client, piece, timeout_us)) {
            if (can_go_on(player))
                give_up(player, timeout_us, NULL);
            return;
        }
        if (player->options->console != NULL)
            console_note_read(player->options->console, player->reel->connection.id,
                              player->result->last_time_us, piece);
        bytes = span_skip(bytes, piece.size);
        if (bytes.size > 0 && is_in_lockstep(player))
            await_idleness(player);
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
        await_time(player, time_us);
        player->ends_with_reset = record->kind == RECORD_RESET;
        return record->kind == RECORD_GAP;
    }
    player->has_unsent_read = true;
    cues_note_read(&player->cues, record->bytes);
    await_cues(player, time_us);
    await_time(player, time_us);
    await_idleness(player);
    if (!can_go_on(player))
        return true;

    struct span bytes = answers_rewrite(&player->answers, record->bytes);
    player->result->was_dropped = faults_drop(&player->faults, record->time_us, &bytes.size);
    player->ends_with_reset = player->result->was_dropped;
    player->result->last_time_us = record->time_us;
    if (player->client.bot != NULL)
        bot_set_clock(player->client.bot, time_us + player->clock_offset_us);
    send_in_pieces(player, bytes);
    report_unanswered(player, player->client.dialogue.batch - BATCHES_TO_ANSWER);
    return !player->ends_with_reset;
}

/* A client that leaves where the recorded one did, or after the last line, has not left early. */
static bool has_left_early(struct player *player)
{
    const int64_t last_batch = player->cues.batch + BATCHES_OF_GRACE;
    bool has_more = player->has_unsent_read;

    for (struct record record; !player->has_recorded_client_left &&
                               player->cues.batch <= last_batch &&
                               player->reel->next(player->reel, &record);) {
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

    if (can_go_on(player))
        send_in_pieces(player, answers_take_held(&player->answers));
    await_idleness(player);
    while (player->client.bot != NULL && !is_in_lockstep(player) && can_go_on(player) &&
           clock_monotonic_us() < deadline_us)
        wait_until(player, deadline_us);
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

void player_run(struct reel *reel, int fd, struct bot *bot, const struct play_options *options,
                struct play_result *result)
{
    const struct connection *const connection = &reel->connection;
    struct player player = {
        .reel = reel,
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
        .cues = {.expects_every_command = options->expects_every_command,
                 .starts_mid_match = connection->paced_from_us > connection->start_us},
        .recorded_lines.side = SIDE_CLIENT,
        .clock_offset_us = connection->clock_origin_us - connection->start_us,
    };
    struct record record;

    *result = (struct play_result){.last_time_us = connection->start_us};
    player.client.dialogue.is_mid_match = reel->is_mid_match;
    for (bool is_open = true; is_open && can_go_on(&player) && reel->next(reel, &record);) {
        if (record.side == SIDE_CLIENT)
            hear_recorded(&player, record);
        else
            is_open = play_server_record(&player, &record);
    }
    finish(&player);
    cues_free(&player.cues);
    answers_free(&player.answers);
    splitter_free(&player.recorded_lines);
}

void play_result_free(struct play_result *result)
{
    dialogue_free(&result->dialogue);
    buffer_free(&result->first_unanswered);
}
