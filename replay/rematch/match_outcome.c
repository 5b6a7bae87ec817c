#include "replay/rematch/match_outcome.h"

#include <inttypes.h>
#include <limits.h>
#include <zlib.h>

#include "lib/util/text.h"

#define TEXTS_OF(outcome)                                                                          \
    {                                                                                              \
        &(outcome)->summary, &(outcome)->report, &(outcome)->notes, &(outcome)->extra              \
    }

static void append_standings(const struct seat *seat, struct buffer *out)
{
    for (size_t i = 0; i < seat->connections.count; i++) {
        const struct simulated_connection *const connection = seat->connections.items[i];
        const struct standing *const standing = &connection->standing;

        if (!connection->has_joined)
            continue;
        buffer_printf(out, "; ");
        text_append_printable(out, span_of(standing->name));
        if (standing->team != NO_TEAM)
            buffer_printf(out, " (%s)", standing->team == 0 ? "red" : "blue");
        buffer_printf(out, " scored %d and died %d time%s", standing->score, standing->deaths,
                      text_plural((uint64_t)standing->deaths));
    }
}

static void append_scores(const struct simulated_game *game, struct buffer *out)
{
    const struct world *const world = game->options.server->world;
    size_t built_in = 0;
    int best = INT_MIN;

    if (world->rules.type != GAME_DEATHMATCH)
        buffer_printf(out, "; red %d, blue %d", world->team_scores[0], world->team_scores[1]);
    for (size_t i = 0; i < game->options.seat_count; i++)
        append_standings(&game->seats[i], out);
    FOR_EACH_PLAYER (player, world) {
        built_in += player->kind == PLAYER_BUILT_IN;
        if (player->kind == PLAYER_BUILT_IN && player->score > best)
            best = player->score;
    }
    if (built_in == 1)
        buffer_printf(out, "; the built-in player scored %d", best);
    if (built_in > 1)
        buffer_printf(out, "; the best of %zu built-in players scored %d", built_in, best);
}

static void note_failure(struct match_outcome *outcome, struct bot_part *part, size_t index,
                         const char *path)
{
    struct bot_outcome *const bot = &part->outcome.bot;
    struct bot_options options = part->options.bot;
    struct buffer choice = {0};

    outcome->failure = bot->failure;
    outcome->failed_bot = index;
    outcome->failed_at_us = bot->failed_at_us;
    buffer_printf(&outcome->summary, index == 0 ? "; the bot " : "; the bot of --against ");
    failure_append_summary(&bot->failure, &outcome->summary);
    buffer_append(&outcome->summary, buffer_span(&bot->blamed_name));
    buffer_append(&outcome->report, buffer_span(&bot->report));
    if (outcome->has_tape)
        bot_outcome_keep_files(bot, &outcome->report);
    /* A tape holds what was said, so it cannot wait for what never was. */
    if (!outcome->has_tape || bot->blamed == 0 || bot->failure.awaited != NULL ||
        failure_is_only_a_difference(bot->failure.kind))
        return;
    if (index > 0)
        buffer_printf(&choice, " --connection %" PRId64, bot->blamed);
    options.seed = BOT_UNSET; /* it is on the tape */
    buffer_printf(&outcome->report, "  To see it again:\n");
    options.append_replay_command(&options, path, buffer_span(&choice), &outcome->report);
    buffer_free(&choice);
}

static void note_connection(struct match_outcome *outcome, const struct play_result *result)
{
    if (result->is_unheard)
        buffer_printf(
            &outcome->notes,
            "  The bot ends its commands with a bare LF, which the game does not hear.\n");
    if (result->first_ignored.size > 0) {
        buffer_printf(&outcome->notes, "  The game ignores this, since " TYPE_RULE ":\n");
        traffic_summary_append_quote(&outcome->notes, buffer_span(&result->first_ignored));
    }
    for (size_t i = 0; i < result->live.entries.count; i++) {
        const struct span command = command_log_text(&result->live, i);

        outcome->commands_hash = (uint32_t)crc32_z(
            outcome->commands_hash + (uint32_t)result->live.entries.items[i].batch,
            (const Bytef *)command.data, command.size);
    }
}

static void note_not_modelled(struct match_outcome *outcome, const struct game_server *server)
{
    struct buffer names = {0};

    not_modelled_list(server, &names);
    if (names.size > 0) {
        buffer_printf(&outcome->notes, "  Sent, but not modelled: ");
        text_append_printable(&outcome->notes, buffer_span(&names));
        buffer_printf(&outcome->notes, ".\n");
    }
    buffer_free(&names);
}

void match_outcome_fill(struct match_outcome *outcome, const struct simulated_game *game,
                        struct bot_part *parts, const char *path)
{
    outcome->seconds = game->options.server->seconds_run;
    outcome->cpu = parts[0].outcome.bot.cpu;
    outcome->failed_bot = game->abandoned_seat;
    buffer_printf(&outcome->summary, "%s played", match_duration(outcome->seconds).text);
    for (size_t i = 0; i < game->options.seat_count; i++) {
        if (outcome->failure.kind == FAILURE_NONE &&
            parts[i].outcome.bot.failure.kind != FAILURE_NONE)
            note_failure(outcome, &parts[i], i, path);
        outcome->has_peers |= parts[i].outcome.has_peers;
        buffer_append(&outcome->notes, buffer_span(&parts[i].outcome.bot.notes));
    }
    outcome->has_left_early = game->was_abandoned;
    if (outcome->failure.kind == FAILURE_NONE && outcome->has_left_early)
        buffer_printf(&outcome->summary, ", and then a bot left");
    if (outcome->failure.kind == FAILURE_NONE)
        append_scores(game, &outcome->summary);
    for (size_t i = 0; i < parts[0].outcome.results.count; i++)
        note_connection(outcome, &parts[0].outcome.results.items[i]);
    note_not_modelled(outcome, game->options.server);
}

void match_outcome_pack(const struct match_outcome *outcome, struct buffer *out)
{
    const struct buffer *const texts[] = TEXTS_OF(outcome);

    buffer_append(out, (struct span){(const char *)outcome, sizeof *outcome});
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_append(out, buffer_span(texts[i]));
}

struct match_outcome match_outcome_unpack(struct span bytes)
{
    struct match_outcome outcome;
    struct buffer *const texts[] = TEXTS_OF(&outcome);

    memcpy(&outcome, bytes.data, sizeof outcome);
    bytes = span_skip(bytes, sizeof outcome);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const struct span text = span_head(bytes, texts[i]->size);

        *texts[i] = (struct buffer){0};
        buffer_append(texts[i], text);
        bytes = span_skip(bytes, text.size);
    }
    return outcome;
}

void match_outcome_free(struct match_outcome *outcome)
{
    struct buffer *const texts[] = TEXTS_OF(outcome);

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        buffer_free(texts[i]);
}
