/*
 * The Bradley-Terry model: a name of strength a beats one of strength b with the probability
 * 1 / (1 + exp(b - a)). Each match counts as a game between every two of its opponents, weighted so
 * that a player's games in one match add up to one. The strengths are the likeliest under a normal
 * prior, so unlike Elo's they do not depend on the order of the matches.
 */
#include "analyze/tournament/ratings.h"

#include "analyze/figures/inserter.h"
#include "lib/util/sql.h"

/* A larger match is not rated: its pairs would be too many. */
enum { MOST_RESULTS = 128, MOST_ROUNDS = 1000 };

static const double MEAN_RATING = 1500;
static const double ELO_SCALE = 400 / M_LN10;
static const double PRIOR_DEVIATION = 350;

struct rated_name {
    char *name;
    bool is_in_contention; /* it is not disqualified in all its matches */
    double strength;
    double slope;     /* of the logarithm of the likelihood */
    double curvature; /* of the same, negated */
};

struct placing {
    size_t rated_name;
    int64_t side;
    int64_t place;
};

struct game {
    size_t first;
    size_t second;
    double outcome; /* for the first: 1, 0.5 or 0 */
    double weight;
};

struct rating_model {
    ARRAY(struct rated_name) rated_names;
    ARRAY(struct placing) results; /* of the match being read */
    ARRAY(struct game) games;
};

static double count_opponents(const struct rating_model *model, const struct placing *result)
{
    double opponents = 0;

    for (size_t i = 0; i < model->results.count; i++)
        opponents += model->results.items[i].side != result->side;
    return opponents;
}

static void add_games(struct rating_model *model)
{
    const struct placing *const results = model->results.items;
    const size_t count = model->results.count <= MOST_RESULTS ? model->results.count : 0;
    double opponents[MOST_RESULTS];

    for (size_t i = 0; i < count; i++) {
        opponents[i] = count_opponents(model, &results[i]);
        for (size_t k = 0; k < i; k++) {
            const struct placing a = results[i];
            const struct placing b = results[k];
            const double outcome = a.place == b.place ? 0.5 : a.place < b.place;

            if (a.side != b.side && a.rated_name != b.rated_name)
                ARRAY_PUSH(&model->games, (struct game){a.rated_name, b.rated_name, outcome,
                                                        2 / (opponents[i] + opponents[k])});
        }
    }
    model->results.count = 0;
}

static bool read_results(struct rating_model *model, sqlite3 *db, struct error *error)
{
    int64_t match_id = 0;
    sqlite3_stmt *const rows =
        sql_prepare(db, "SELECT match_id, dense_rank() OVER (ORDER BY name) - 1, name, side, place,"
                        " is_disqualified"
                        " FROM results WHERE counts ORDER BY match_id, player_id");

    while (sqlite3_step(rows) == SQLITE_ROW) {
        const struct placing result = {(size_t)sqlite3_column_int64(rows, 1),
                                       sqlite3_column_int64(rows, 3),
                                       sqlite3_column_int64(rows, 4)};

        if (sqlite3_column_int64(rows, 0) != match_id)
            add_games(model);
        match_id = sqlite3_column_int64(rows, 0);
        while (model->rated_names.count <= result.rated_name)
            ARRAY_PUSH(&model->rated_names, (struct rated_name){0});
        struct rated_name *const rated_name = &model->rated_names.items[result.rated_name];
        if (rated_name->name == NULL)
            rated_name->name = xstrdup((const char *)sqlite3_column_text(rows, 2));
        rated_name->is_in_contention |= sqlite3_column_int(rows, 5) == 0;
        ARRAY_PUSH(&model->results, result);
    }
    add_games(model);
    return sql_finish(rows) || SQL_FAIL(db, error, "cannot rate the players");
}

/* One round of Newton's method for all at once, damped so that it cannot overshoot. */
static double improve(struct rating_model *model)
{
    const double prior = pow(ELO_SCALE / PRIOR_DEVIATION, 2);
    struct rated_name *const rated_names = model->rated_names.items;
    double largest_step = 0;

    for (size_t i = 0; i < model->rated_names.count; i++) {
        rated_names[i].slope = -prior * rated_names[i].strength;
        rated_names[i].curvature = prior;
    }
    for (size_t i = 0; i < model->games.count; i++) {
        const struct game *const game = &model->games.items[i];
        struct rated_name *const first = &rated_names[game->first];
        struct rated_name *const second = &rated_names[game->second];
        const double expected = 1 / (1 + exp(second->strength - first->strength));

        first->slope += game->weight * (game->outcome - expected);
        second->slope -= game->weight * (game->outcome - expected);
        first->curvature += game->weight * expected * (1 - expected);
        second->curvature += game->weight * expected * (1 - expected);
    }
    for (size_t i = 0; i < model->rated_names.count; i++) {
        const double step = rated_names[i].slope / rated_names[i].curvature / 2;

        rated_names[i].strength += fmax(-1, fmin(step, 1));
        largest_step = fmax(largest_step, fabs(step));
    }
    return largest_step;
}

/* Its lead is more than twice the uncertainty of that lead. */
static bool is_surely_ahead(const struct rated_name *first, const struct rated_name *second)
{
    const double lead = first->strength - second->strength;

    return lead > 0 && lead * lead > 4 * (1 / first->curvature + 1 / second->curvature);
}

static void store_rating(struct fact_tables *tables, const struct rating_model *model,
                         const struct rated_name *rated_name)
{
    double best_rank = rated_name->is_in_contention ? 1 : NAN;
    double worst_rank = best_rank - 1;

    for (size_t i = 0; i < model->rated_names.count; i++) {
        const struct rated_name *const other = &model->rated_names.items[i];

        best_rank += other->is_in_contention && is_surely_ahead(other, rated_name);
        worst_rank += other->is_in_contention && !is_surely_ahead(rated_name, other);
    }
    ADD_ROW(tables, "ratings", TEXT(rated_name->name),
            REAL(MEAN_RATING + ELO_SCALE * rated_name->strength),
            REAL(ELO_SCALE / sqrt(rated_name->curvature)), REAL(best_rank), REAL(worst_rank));
}

bool ratings_store(sqlite3 *db, struct error *error)
{
    struct fact_tables tables = {0};
    struct rating_model model = {0};
    const bool ok = read_results(&model, db, error);

    for (int round = 0; round < MOST_ROUNDS && improve(&model) > 1e-5; round++)
        continue;
    for (size_t i = 0; i < model.rated_names.count; i++) {
        store_rating(&tables, &model, &model.rated_names.items[i]);
        free(model.rated_names.items[i].name);
    }
    free(model.rated_names.items);
    free(model.results.items);
    free(model.games.items);
    return tables_move_to(&tables, db, error) && ok;
}
