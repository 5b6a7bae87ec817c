#include "analyze/match/episodes.h"

static const double SHORTEST_IDLING = 2;

void episodes_note(struct episode_finder *finder, bool holds, struct fact_time at, double seconds)
{
    if (holds) {
        if (finder->seconds == 0)
            finder->start = at;
        finder->seconds += seconds;
        return;
    }
    if (finder->seconds > 0 && finder->seconds >= finder->shortest)
        ADD_ROW(finder->match->tables, "episodes", INTEGER(finder->match->row_id),
                INTEGER(finder->player->row_id), WHEN(finder->start), TEXT(finder->kind),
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

void episodes_store_inactivity(const struct match *match, const struct match_player *player)
{
    struct episode_finder idling = {
        .match = match, .player = player, .kind = "idle", .shortest = SHORTEST_IDLING};
    struct episode_finder silences = {.match = match, .player = player, .kind = "silence"};

    for (size_t i = 1; player->connections.count > 0 && i < player->track.count; i++) {
        const struct sample *const from = &player->track.items[i - 1];

        episodes_note(&idling, is_idle_between(match, from, from + 1), from->at,
                      from[1].at.game_time - from->at.game_time);
    }
    episodes_note(&idling, false, idling.start, 0);
    for (size_t i = 0;
         i < player->connections.count && player->connections.items[i]->kind == CONNECTION_BOT;
         i++) {
        const struct silence_stretch longest = player->connections.items[i]->longest_silence;

        episodes_note(&silences, true, longest.at, longest.seconds);
        episodes_note(&silences, false, longest.at, 0);
    }
}
