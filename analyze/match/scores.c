#include "analyze/match/scores.h"

#include "analyze/match/players.h"

/* A player's or a team's. */
struct standing {
    const struct score *stored;
    const struct score *latest;
};

static void store_score(const struct match *match, const struct score *score)
{
    const struct player *const player = match_player(match, score->player);

    if (score->player == NULL)
        FACTS_ADD(match->facts, "team_scores", INTEGER(match->row_id), INTEGER(score->team),
                  REAL(score->at.game_time), INTEGER(score->score));
    else if (player != NULL)
        FACTS_ADD(match->facts, "scores", INTEGER(match->row_id), INTEGER(player->row_id),
                  REAL(score->at.game_time), INTEGER(score->score), REAL(score->deaths));
}

static bool has_changed(const struct score *old, const struct score *new)
{
    return old == NULL || old->score != new->score || islessgreater(old->deaths, new->deaths);
}

void scores_store(const struct match *match)
{
    ARRAY(struct score) scores = {0};
    ARRAY(struct standing) standings = {0};
    struct lookup by_owner = {0};

    for (size_t i = 0; i < match->witnesses.count; i++)
        for (size_t k = 0; k < match->witnesses.items[i]->scores.count; k++)
            ARRAY_PUSH(&scores, match->witnesses.items[i]->scores.items[k]);
    FACT_TIME_SORT(&scores);
    for (size_t i = 0; i < scores.count; i++) {
        const struct score *const score = &scores.items[i];

        /* No address has its top bits set. */
        const uint64_t owner =
            score->player ? key_of(score->player) : key_of_pair(-1, (int64_t)score->team);
        const size_t index = lookup_add(&by_owner, owner, standings.count);
        if (index >= standings.count)
            ARRAY_PUSH(&standings, (struct standing){0});
        struct standing *const standing = &standings.items[index];
        standing->latest = score;
        if (has_changed(standing->stored, score)) {
            standing->stored = score;
            store_score(match, score);
        }
    }
    for (size_t i = 0; i < standings.count; i++)
        if (standings.items[i].latest->at.game_time > standings.items[i].stored->at.game_time)
            store_score(match, standings.items[i].latest);
    free(scores.items);
    free(standings.items);
    lookup_free(&by_owner);
}
