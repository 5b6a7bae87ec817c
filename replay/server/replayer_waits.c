#include "replay/server/replayer_waits.h"

#include "lib/util/clock.h"
#include "lib/util/log.h"

static const int64_t WAIT_WORTH_MENTIONING_US = SECOND / 2;
static const int64_t PATIENCE_FOR_INFERRED_CUE_US = 3 * SECOND;
/* A bot that says something else than the tape has chosen otherwise, and is at no breakpoint. */
static const int64_t PATIENCE_WITH_OTHER_CHOICES_US = SECOND / 4;
/* Real, once its virtual time is up: only a program that is beyond control can still wake it. */
static const int64_t PATIENCE_AFTER_TIMERS_US = 2 * SECOND;
static const int64_t LOOK_AGAIN_US = 5 * MILLISECOND;

static bool is_virtual(const struct player *player)
{
    return player->supervisor != NULL && player->supervisor->lockstep.is_virtual;
}

static const char *awaited_command(const struct player *player)
{
    if (player->wait.need != NEEDS_COMMAND)
        return NULL;
    return player->wait.cue.command != GB_UNKNOWN ? message_type_name(player->wait.cue.command)
                                                  : "command";
}

bool player_can_do_without(const struct player *player)
{
    const struct cue *const cue = &player->wait.cue;

    /* Nothing is lost with a connection that the server refused. */
    if (player->wait.need == NEEDS_CONNECTION)
        return player->supervisor != NULL && player->source->connection.bytes == 0 &&
               player->supervisor->connections.count > 0;
    return player->wait.need == NEEDS_COMMAND &&
           (cue->is_inferred || (!cue->is_handshake && player->cues.has_heard));
}

static int64_t patience_us(const struct player *player, bool is_real)
{
    const struct play_options *const options = player->options;

    if (player_can_do_without(player))
        return player->wait.cue.is_inferred ? PATIENCE_FOR_INFERRED_CUE_US
                                            : PATIENCE_WITH_OTHER_CHOICES_US;
    if (player->supervisor == NULL)
        return NEVER / 2;
    if (player->wait.need == NEEDS_READING)
        return options->bot.timeout_us;
    return is_real && options->cue_timeout_us > 0 && player->supervisor->connections.count > 0
               ? options->cue_timeout_us
               : options->bot.connect_timeout_us;
}

bool player_begin_wait(struct player *player, int64_t time_us)
{
    struct cue cue = {0};
    const enum player_need need = player_need(player, &cue);

    if (need != NEEDS_NOTHING)
        player->wait = (struct player_wait){need, need == NEEDS_COMMAND ? cue : (struct cue){0},
                                            time_us, .since_real_us = clock_monotonic_us()};
    return need != NEEDS_NOTHING;
}

static void mention(struct player *player)
{
    const struct console *const console = player->options->console;
    struct player_wait *const wait = &player->wait;
    const bool can_skip = !wait->cue.is_handshake && console != NULL && console->fd >= 0;

    if (wait->is_mentioned || player->options->is_quiet ||
        (!(wait->cue.is_handshake && player->supervisor == NULL) &&
         clock_monotonic_us() < wait->since_real_us + WAIT_WORTH_MENTIONING_US))
        return;
    wait->is_mentioned = true;
    log_note("waiting for the bot's %s%s", awaited_command(player),
             can_skip ? "; s skips it, l stops all such waiting" : "");
}

static bool is_overdue(const struct player *player, int64_t time_us)
{
    return (is_virtual(player)
                ? time_us - player->wait.since_us
                : clock_monotonic_us() - player->wait.since_real_us) >= patience_us(player, false);
}

static void review_cue(struct player *player, int64_t time_us)
{
    struct console *const console = player->options->console;

    mention(player);
    if ((console != NULL &&
         (console->wants_to_skip || (console->stops_awaiting && !player->wait.cue.is_handshake))) ||
        (player_can_do_without(player) &&
         (player->client.has_closed || is_overdue(player, time_us))))
        cues_waive(&player->cues, &player->wait.cue);
    else if (player->client.has_closed)
        player_listen(player, POLLHUP);
}

static bool still_has_need(struct player *player)
{
    struct cue cue = {0};

    return player->state != PLAYER_DONE && player_need(player, &cue) == player->wait.need &&
           (player->wait.need != NEEDS_COMMAND || cue.command == player->wait.cue.command);
}

bool player_end_wait(struct player *player, int64_t time_us)
{
    const struct player_wait wait = player->wait;

    if (wait.need == NEEDS_COMMAND && still_has_need(player))
        review_cue(player, time_us);
    else if (player_can_do_without(player) && still_has_need(player) && is_overdue(player, time_us))
        player_stop(player);
    if (still_has_need(player))
        return false;
    player->wait.need = NEEDS_NOTHING;
    if (wait.need == NEEDS_COMMAND)
        player->result.longest_cue_us =
            clock_later(player->result.longest_cue_us, clock_monotonic_us() - wait.since_real_us);
    /* Its reads keep their distances, except before a cut's window, where those mean nothing. */
    if (time_us > player->due_us &&
        player->next.time_us >= player->source->connection.paced_from_us)
        player->delay_us += time_us - player->due_us;
    player->due_us = clock_later(player->due_us, time_us);
    return true;
}

static void give_up(struct player *player, int64_t waited_us)
{
    struct supervisor *const supervisor = player->supervisor;
    const struct bot_connection *const connection = &player->client.connection;

    if (player->wait.need != NEEDS_CONNECTION)
        supervisor_fail_as_stuck(supervisor, waited_us, awaited_command(player), connection);
    else if (supervisor->connections.count == 0)
        supervisor_fail_as_stuck(supervisor, waited_us, NULL, NULL);
    else
        judge_fail(&supervisor->judge, (struct failure){.kind = FAILURE_TOO_FEW_CONNECTIONS},
                   connection);
}

/* False once its clock has nothing more to give within the player's patience. */
static bool run_clock(struct player *player)
{
    struct supervisor *const supervisor = player->supervisor;
    const int64_t end_us = player->wait.since_us + patience_us(player, false);
    /* A server that is starting up beside the bot takes real time. */
    const bool is_paced = supervisor_has_peers(supervisor) || supervisor->options.is_debugged;
    const int64_t reached_us =
        is_paced ? player->wait.since_us + clock_monotonic_us() - player->wait.since_real_us
                 : end_us;

    if (bot_clock_fire_timer(&supervisor->clock, clock_earlier(reached_us, end_us))) {
        if (!is_paced)
            player->wait.since_real_us = clock_monotonic_us();
        return true;
    }
    if (reached_us < end_us || !player_can_do_without(player))
        return false;
    bot_clock_set(&supervisor->clock, end_us);
    return true;
}

int64_t player_wait_on(struct player *player)
{
    const struct supervisor *const supervisor = player->supervisor;
    const int64_t now_us = clock_monotonic_us();

    if (is_virtual(player) && run_clock(player))
        return 0;
    if (supervisor == NULL || player_can_do_without(player))
        return player->wait.need == NEEDS_COMMAND || supervisor != NULL ? now_us + LOOK_AGAIN_US
                                                                        : NEVER;
    const int64_t waited_us = patience_us(player, true);
    const bool is_out_of_time = is_virtual(player) && !supervisor->options.is_debugged &&
                                supervisor->connections.count > 0 &&
                                !supervisor_has_peers(supervisor);
    if (now_us - player->wait.since_real_us >=
        (is_out_of_time ? clock_earlier(waited_us, PATIENCE_AFTER_TIMERS_US) : waited_us))
        give_up(player, waited_us);
    return now_us + LOOK_AGAIN_US;
}
