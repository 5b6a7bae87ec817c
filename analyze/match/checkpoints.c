#include "analyze/match/steps.h"

static const double SECONDS_APART = 5;
/* An observer is told a place once a second. Over a longer step the place would be a guess. */
static const double LONGEST_STEP = 1.2;

void checkpoints_store(const struct match *match, const struct match_player *player)
{
    for (size_t i = 1; i < player->track.count; i++) {
        const struct sample *const to = &player->track.items[i];
        const double from_time = to[-1].at.game_time;
        const double time = floor(to->at.game_time / SECONDS_APART) * SECONDS_APART;
        const double seconds = to->at.game_time - from_time;

        if (time <= from_time || seconds > LONGEST_STEP || to->is_discontinuous)
            continue;

        const struct vector place = vector_advance(
            to[-1].place, vector_from_to(to[-1].place, to->place), (time - from_time) / seconds);

        ADD_ROW(match->tables, "checkpoints", ID(MATCH, match->row_id), TEXT(player->person.id),
                REAL(time), REAL(place.x / match->scale), REAL(place.y / match->scale));
    }
}
