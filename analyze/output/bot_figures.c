#include "analyze/output/bot_figures.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/analysis.h"
#include "lib/util/alloc.h"
#include "lib/util/embed.h"
#include "lib/util/sql.h"

EMBED(bot_figures_sql, "analyze/output/bot_figures.sql");

/* The columns of `bot_figures`. */
enum { NAME, VALUE, IS_MORE_BETTER, WORDS, WEAPON };

static const char expression_sql[] =
    "SELECT '', avg(value) FILTER (WHERE typeof(value) IN ('integer', 'real')), 1, '', ''"
    " FROM (SELECT (%s\n) AS value FROM player_stats WHERE player_id IN own_players)";

static bool add_rows(sqlite3_stmt *rows, match_figure_list *figures)
{
    while (sqlite3_step(rows) == SQLITE_ROW) {
        const double value = sqlite3_column_double(rows, VALUE);
        struct match_figure figure = {
            .value =
                sqlite3_column_type(rows, VALUE) != SQLITE_NULL && isfinite(value) ? value : NAN,
            .is_more_better = sqlite3_column_int(rows, IS_MORE_BETTER)};

        span_copy(column_text(rows, NAME), figure.name, sizeof figure.name);
        span_copy(column_text(rows, WORDS), figure.words, sizeof figure.words);
        span_copy(column_text(rows, WEAPON), figure.weapon, sizeof figure.weapon);
        ARRAY_PUSH(figures, figure);
    }
    return sql_finish(rows);
}

static bool read_figures(sqlite3 *db, const char *expression, match_figure_list *figures,
                         struct error *error)
{
    if (!sql_run(db, bot_figures_sql))
        return SQL_FAIL(db, error, "cannot work out the bot's figures");
    /* Otherwise a misspelled name in double quotes would be a string. */
    sqlite3_db_config(db, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    if (expression != NULL && !add_rows(sql_preparef(db, expression_sql, expression), figures))
        return FAIL(error,
                    "the figure '%s': %s; 'gbtape stats TAPE --section players' shows the figures",
                    expression, sqlite3_errmsg(db));
    return add_rows(sql_prepare(db, "SELECT * FROM bot_figures"), figures) ||
           SQL_FAIL(db, error, "cannot work out the bot's figures");
}

bool bot_figures_read(const char *tape, const char *expression, match_figure_list *figures,
                      struct error *error)
{
    char *const path = tape != NULL ? xstrdup(tape) : NULL;
    struct analysis_request request = {.paths = &path, .path_count = tape != NULL};
    struct analysis analysis;

    needs_add_code(&request.needs, bot_figures_sql);
    if (expression != NULL)
        needs_add_query(&request.needs, expression);
    bool ok = analysis_open(&analysis, &request, error);

    if (ok) {
        ok = read_figures(analysis.db, expression, figures, error);
        analysis_close(&analysis);
    }
    needs_free(&request.needs);
    free(path);
    return ok;
}
