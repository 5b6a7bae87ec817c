#include "replay/player_waits.h"

#include "lib/util/clock.h"
#include "lib/util/interrupt.h"
#include "lib/util/log.h"

static const int64_t WAIT_WORTH_MENTIONING_US = SECOND / 2;
static const int64_t PATIENCE_FOR_INFERRED_CUE_US = 3 * SECOND;
/* A bot that says something else than the tape has chosen otherwise, and is at no breakpoint. */
static const int64_t PATIENCE_WITH_OTHER_CHOICES_US = SECOND / 4;

bool player_can_go_on(const struct player *player)
{
    return !player->client.is_gone && player->result->failure.kind == FAILURE_NONE &&
           !interrupt_requested();
}

void player_wait_until(struct player *player, int64_t deadline_us)
{
    struct console *const console = player->options->console;

    if (console != NULL)
        console_show_status(console, &player->client.dialogue, player->result->last_time_us);
    if (client_wait(&player->client, deadline_us) && console != NULL)
        console_read_keys(console);
}

bool player_is_in_lockstep(const struct player *player)
{
    return player->client.bot != NULL && (player->options->bot.controls & CONTROL_LOCKSTEP);
}

void player_give_up(struct player *player, int64_t waited_us, const char *awaited)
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

void player_await_idleness(struct player *player, struct span next)
{
    const struct bot_options *const bot = &player->options->bot;
    const int64_t patience_us = player->client.dialogue.conversation.batch == 0
                                    ? clock_later(bot->connect_timeout_us, bot->timeout_us)
                                    : bot->timeout_us;
    const int64_t deadline_us = clock_monotonic_us() + patience_us;
    int64_t retry_us = 0;

    if (!player_is_in_lockstep(player))
        return;
    const bool ends_batch = lockstep_ends_batch(&player->lockstep, next);
    while (player_can_go_on(player) &&
           !lockstep_is_ready(&player->lockstep, ends_batch, &retry_us)) {
        if (clock_monotonic_us() < deadline_us)
            player_wait_until(player, retry_us);
        else
            player_give_up(player, patience_us, NULL);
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
             can_skip ? "; s skips it, l stops all such waiting" : "");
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
    while (player_can_go_on(player) && is_still_pending(player, cue)) {
        const int64_t deadline_us = start_us + patience_for(player, cue);
        const bool is_late = clock_monotonic_us() >= deadline_us;

        if (clock_monotonic_us() >= mention_us) {
            mention(player, cue, name);
            mention_us = NEVER;
        }
        if ((console != NULL &&
             (console->wants_to_skip || (console->stops_awaiting && !cue->is_handshake))) ||
            (can_do_without(player, cue) && (is_late || player->client.has_closed)))
            cues_waive(&player->cues, cue);
        else if (player->client.has_closed)
            player->client.is_gone = true;
        else if (is_late)
            player_give_up(player, deadline_us - start_us, name);
        else
            player_wait_until(player, clock_earlier(deadline_us, mention_us));
    }
    player->result->longest_cue_us =
        clock_later(player->result->longest_cue_us, clock_monotonic_us() - start_us);
}

void player_await_cues(struct player *player, int64_t time_us)
{
    for (struct cue cue; player_can_go_on(player) && cues_pending(&player->cues, &cue);) {
        await_cue(player, &cue);
        pace_resume(&player->pace, time_us, clock_monotonic_us());
    }
    if (player->options->console != NULL)
        player->options->console->wants_to_skip = false;
}

void player_await_time(struct player *player, int64_t time_us)
{
    struct console *const console = player->options->console;

    do {
        if (console != NULL && console_speed(console) != player->pace.speed)
            pace_change_speed(&player->pace, console_speed(console), player->result->last_time_us,
                              clock_monotonic_us());
        const bool is_paused = console != NULL && console->is_paused;
        if (is_paused)
            console->shown_us = 0;
        player_wait_until(player, is_paused ? NEVER : pace_due_us(&player->pace, time_us));
        if (is_paused)
            pace_resume(&player->pace, time_us, clock_monotonic_us());
    } while (player_can_go_on(player) &&
             ((console != NULL && console->is_paused) ||
              clock_monotonic_us() < pace_due_us(&player->pace, time_us)));
}
