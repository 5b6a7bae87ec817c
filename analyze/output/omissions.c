#include "analyze/output/omissions.h"

#include "lib/util/log.h"
#include "lib/util/sql.h"

static sqlite3_stmt *list_omissions(sqlite3 *db, enum omitted_from from)
{
    static const char *const conditions[] = {
        [FROM_RULES] = "match_id NOT IN tested_matches",
        [FROM_TOTALS] = "match_id NOT IN played_matches",
        [FROM_RESULTS] = "TRUE",
    };

    return sql_preparef(db,
                        "SELECT 'match ' || match_id || ' on ' || tape || ' is left out of '"
                        "    || left_out_of || ': ' || why FROM omissions WHERE %s",
                        conditions[from]);
}

static void log_rows(sqlite3_stmt *rows)
{
    while (sqlite3_step(rows) == SQLITE_ROW)
        log_note("%.*s", SPAN_ARGS(column_text(rows, 0)));
    sqlite3_finalize(rows);
}

bool omissions_exist(sqlite3 *db, enum omitted_from from)
{
    sqlite3_stmt *const rows = list_omissions(db, from);
    const bool exist = sqlite3_step(rows) == SQLITE_ROW;

    sqlite3_finalize(rows);
    return exist;
}

void omissions_log(sqlite3 *db, enum omitted_from from)
{
    log_rows(list_omissions(db, from));
}

void omissions_log_simulation(sqlite3 *db)
{
    log_rows(sql_prepare(db, "SELECT note FROM simulation_note"));
}
