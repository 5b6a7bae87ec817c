/*
 * The Bradley-Terry model: a name of strength a beats one of strength b with the probability
 * 1 / (1 + exp(b - a)). Each match counts as a game between every two of its opponents, weighted so
 * that a player's games in one match add up to one. The strengths are the likeliest under a normal
 * prior, so unlike Elo's they do not depend on the order of the matches.
 */
#include "analyze/ratings.h"

/* A larger match is not rated: its pairs would be too many. */
enum { MOST_ENTRANTS = 128, MOST_ROUNDS = 1000 };

static const double MEAN_RATING = 1500;
static const double ELO_SCALE = 400 / M_LN10;
static const double PRIOR_DEVIATION = 350;

struct contender {
    char *name;
    double strength;
    double slope;     /* of the logarithm of the likelihood */
    double curvature; /* of the same, negated */
};

struct entrant {
    size_t contender;
    int64_t side;
    int64_t place;
};

struct game {
    size_t first;
    size_t second;
    double outcome; /* for the first: 1, 0.5 or 0 */
    double weight;
};

struct league {
    ARRAY(struct contender) contenders;
    ARRAY(struct entrant) entrants; /* of the match being read */
    ARRAY(struct game) games;
};

static double count_opponents(const struct league *league, const struct entrant *entrant)
{
    double opponents = 0;

    for (size_t i = 0; i < league->entrants.count; i++)
        opponents += league->entrants.items[i].side != entrant->side;
    return opponents;
}

static void add_games(struct league *league)
{
    const struct entrant *const entrants = league->entrants.items;
    const size_t count = league->entrants.count <= MOST_ENTRANTS ? league->entrants.count : 0;
    double opponents[MOST_ENTRANTS];

    for (size_t i = 0; i < count; i++) {
        opponents[i] = count_opponents(league, &entrants[i]);
        for (size_t k = 0; k < i; k++) {
            const struct entrant a = entrants[i];
            const struct entrant b = entrants[k];
            const double outcome = a.place == b.place ? 0.5 : a.place < b.place;

            if (a.side != b.side && a.contender != b.contender)
                ARRAY_PUSH(&league->games, (struct game){a.contender, b.contender, outcome,
                                                         2 / (opponents[i] + opponents[k])});
        }
    }
    league->entrants.count = 0;
}

static bool read_results(struct league *league, sqlite3 *db, struct error *error)
{
    sqlite3_stmt *rows = NULL;
    int64_t match_id = 0;

    sqlite3_prepare_v2(db,
                       "SELECT match_id, dense_rank() OVER (ORDER BY name) - 1, name, side, place"
                       " FROM results ORDER BY match_id, player_id",
                       -1, &rows, NULL);
    while (sqlite3_step(rows) == SQLITE_ROW) {
        const struct entrant entrant = {(size_t)sqlite3_column_int64(rows, 1),
                                        sqlite3_column_int64(rows, 3),
                                        sqlite3_column_int64(rows, 4)};

        if (sqlite3_column_int64(rows, 0) != match_id)
            add_games(league);
        match_id = sqlite3_column_int64(rows, 0);
        while (league->contenders.count <= entrant.contender)
            ARRAY_PUSH(&league->contenders, (struct contender){0});
        struct contender *const contender = &league->contenders.items[entrant.contender];
        if (contender->name == NULL)
            contender->name = xstrdup((const char *)sqlite3_column_text(rows, 2));
        ARRAY_PUSH(&league->entrants, entrant);
    }
    add_games(league);
    return (rows != NULL && sqlite3_finalize(rows) == SQLITE_OK) ||
           FAIL(error, "cannot rate the players: %s", sqlite3_errmsg(db));
}

/* One round of Newton's method for all at once, damped so that it cannot overshoot. */
static double improve(struct league *league)
{
    const double prior = pow(ELO_SCALE / PRIOR_DEVIATION, 2);
    struct contender *const contenders = league->contenders.items;
    double largest_step = 0;

    for (size_t i = 0; i < league->contenders.count; i++) {
        contenders[i].slope = -prior * contenders[i].strength;
        contenders[i].curvature = prior;
    }
    for (size_t i = 0; i < league->games.count; i++) {
        const struct game *const game = &league->games.items[i];
        struct contender *const first = &contenders[game->first];
        struct contender *const second = &contenders[game->second];
        const double expected = 1 / (1 + exp(second->strength - first->strength));

        first->slope += game->weight * (game->outcome - expected);
        second->slope -= game->weight * (game->outcome - expected);
        first->curvature += game->weight * expected * (1 - expected);
        second->curvature += game->weight * expected * (1 - expected);
    }
    for (size_t i = 0; i < league->contenders.count; i++) {
        const double step = contenders[i].slope / contenders[i].curvature / 2;

        contenders[i].strength += fmax(-1, fmin(step, 1));
        largest_step = fmax(largest_step, fabs(step));
    }
    return largest_step;
}

bool ratings_store(struct facts *facts, struct error *error)
{
    struct league league = {0};
    const bool ok = read_results(&league, facts->db, error);

    for (int round = 0; round < MOST_ROUNDS && improve(&league) > 1e-5; round++)
        continue;
    for (size_t i = 0; i < league.contenders.count; i++) {
        const struct contender *const contender = &league.contenders.items[i];

        FACTS_ADD(facts, "ratings", TEXT(contender->name),
                  REAL(MEAN_RATING + ELO_SCALE * contender->strength),
                  REAL(ELO_SCALE / sqrt(contender->curvature)));
        free(contender->name);
    }
    free(league.contenders.items);
    free(league.entrants.items);
    free(league.games.items);
    return ok;
}
