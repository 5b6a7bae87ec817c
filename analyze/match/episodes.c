#include "analyze/match/episodes.h"

static const double SHORTEST_IDLING = 2;
/* A bot that falls silent for good has frozen, unless it is in the habit of resting that long. */
static const double SHORTEST_FREEZE = 10;
static const double PAUSES_IN_A_FREEZE = 4;

void episodes_note(struct episode_finder *finder, bool holds, struct fact_time at, double seconds)
{
    if (holds) {
        if (finder->seconds == 0)
            finder->start = at;
        finder->seconds += seconds;
        return;
    }
    if (finder->seconds > 0 && finder->seconds >= finder->shortest)
        ADD_ROW(finder->match->tables, "episodes", ID(MATCH, finder->match->row_id),
                ID(PLAYER, finder->player->row_id), WHEN(finder->start), TEXT(finder->kind),
                REAL(finder->seconds));
    finder->seconds = 0;
}

static bool is_idle_between(const struct match *match, const struct sample *from,
                            const struct sample *to)
{
    const double reach = SLOWEST_MOVEMENT * match->scale * (to->at.game_time - from->at.game_time);
    const struct vector step = vector_from_to(from->place, to->place);

    return !to->is_discontinuous && !from->is_shooting_or_paused && !from->is_told_to_move &&
           step.x * step.x + step.y * step.y <= reach * reach;
}

static void store_silence(const struct match *match, const struct match_player *player,
                          const char *kind, struct silence_stretch silence)
{
    struct episode_finder finder = {.match = match, .player = player, .kind = kind};

    episodes_note(&finder, true, silence.at, silence.seconds);
    episodes_note(&finder, false, silence.at, 0);
}

void episodes_store_inactivity(const struct match *match, const struct match_player *player)
{
    struct episode_finder idling = {
        .match = match, .player = player, .kind = "idle", .shortest = SHORTEST_IDLING};

    for (size_t i = 1; player->connections.count > 0 && i < player->track.count; i++) {
        const struct sample *const from = &player->track.items[i - 1];

        episodes_note(&idling, is_idle_between(match, from, from + 1), from->at,
                      from[1].is_in_backlog ? 0 : from[1].at.game_time - from->at.game_time);
    }
    episodes_note(&idling, false, idling.start, 0);
    for (size_t i = 0;
         i < player->connections.count && player->connections.items[i]->kind == CONNECTION_BOT;
         i++) {
        const struct connection_facts *const facts = player->connections.items[i];

        store_silence(match, player, "silence", facts->longest_silence);
        if (facts->has_commands &&
            facts->last_silence.seconds >=
                fmax(SHORTEST_FREEZE, PAUSES_IN_A_FREEZE * facts->longest_pause))
            store_silence(match, player, "freeze", facts->last_silence);
    }
}
