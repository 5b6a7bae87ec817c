#include "analyze/output/comparison.h"

#include "analyze/figures/inserter.h"
#include "lib/stats/difference.h"
#include "lib/util/sql.h"

/* The columns of `compared_figures`. */
enum { ORDER, NAME, FIRST_SIDE, SECOND_SIDE };

struct figure {
    int64_t place;
    char *name;
    ARRAY(struct figure_pair) pairs;
};

typedef ARRAY(struct figure) figure_list;

static double column_figure(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

static bool read_figures(sqlite3 *db, figure_list *figures)
{
    sqlite3_stmt *const rows = sql_prepare(db, "SELECT * FROM compared_figures");

    while (sqlite3_step(rows) == SQLITE_ROW) {
        const int64_t place = sqlite3_column_int64(rows, ORDER);

        if (figures->count == 0 || ARRAY_LAST(figures).place != place)
            ARRAY_PUSH(figures,
                       (struct figure){.place = place, .name = span_dup(column_text(rows, NAME))});
        ARRAY_PUSH(&ARRAY_LAST(figures).pairs,
                   (struct figure_pair){column_figure(rows, FIRST_SIDE),
                                        column_figure(rows, SECOND_SIDE)});
    }
    return sql_finish(rows);
}

static void store_figure(struct fact_tables *tables, const struct figure *figure, double error_rate)
{
    const struct difference difference =
        difference_estimate(figure->pairs.items, figure->pairs.count, error_rate);
    const char *const direction = difference.mean > 0 ? "higher" : "lower";

    ADD_ROW(tables, "comparison", TEXT(figure->name), INTEGER(difference.first.matches),
            INTEGER(difference.second.matches), REAL(difference.first.mean),
            REAL(difference.second.mean), REAL(difference.mean),
            REAL(isinf(difference.radius) ? NAN : difference.radius),
            TEXT(fabs(difference.mean) > difference.radius ? direction : "unclear"));
}

bool comparison_store(sqlite3 *db, struct error *error)
{
    struct fact_tables tables = {0};
    figure_list figures = {0};
    const bool ok = read_figures(db, &figures) || SQL_FAIL(db, error, "cannot compare the bots");

    for (size_t i = 0; i < figures.count; i++) {
        store_figure(&tables, &figures.items[i], DEFAULT_ERROR_RATE / (double)figures.count);
        free(figures.items[i].name);
        free(figures.items[i].pairs.items);
    }
    free(figures.items);
    return tables_move_to(&tables, db, error) && ok;
}
