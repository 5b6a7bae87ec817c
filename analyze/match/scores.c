#include "analyze/match/steps.h"

#include "analyze/match/players.h"

/* Of one player or team. */
struct score_history {
    const struct score *stored;
    const struct score *latest;
};

static void store_score(const struct match *match, const struct score *score)
{
    const struct match_player *const player = match_find_player(match, score->player);

    if (score->player == NULL)
        ADD_ROW(match->tables, "team_scores", ID(MATCH, match->row_id), INTEGER(score->team),
                REAL(score->at.game_time), INTEGER(score->score));
    else if (player != NULL)
        ADD_ROW(match->tables, "scores", ID(MATCH, match->row_id), ID(PLAYER, player->row_id),
                REAL(score->at.game_time), INTEGER(score->score), REAL(score->deaths));
}

static bool has_changed(const struct score *old, const struct score *new)
{
    return old == NULL || old->score != new->score || islessgreater(old->deaths, new->deaths);
}

void scores_store(const struct match *match)
{
    ARRAY(struct score) scores = {0};
    ARRAY(struct score_history) histories = {0};
    struct lookup by_owner = {0};

    for (size_t i = 0; i < match->connections.count; i++)
        ARRAY_APPEND(&scores, &match->connections.items[i]->scores);
    FACT_TIME_SORT(&scores);
    for (size_t i = 0; i < scores.count; i++) {
        const struct score *const score = &scores.items[i];

        /* No address has its top bits set. */
        const uint64_t owner =
            score->player ? key_of(score->player) : key_of_pair(-1, (int64_t)score->team);
        struct score_history *const history =
            LOOKUP_ITEM(&by_owner, owner, &histories, (struct score_history){0});

        history->latest = score;
        if (has_changed(history->stored, score)) {
            history->stored = score;
            store_score(match, score);
        }
    }
    for (size_t i = 0; i < histories.count; i++)
        if (histories.items[i].latest->at.game_time > histories.items[i].stored->at.game_time)
            store_score(match, histories.items[i].latest);
    free(scores.items);
    free(histories.items);
    lookup_free(&by_owner);
}
