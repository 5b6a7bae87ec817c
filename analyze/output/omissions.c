#include "analyze/output/omissions.h"

#include "lib/util/log.h"
#include "lib/util/sql.h"

static sqlite3_stmt *list_omissions(sqlite3 *db, bool of_results)
{
    return sql_preparef(db,
                        "SELECT 'match ' || match_id || ' on ' || tape || ' is left out of '"
                        "    || left_out_of || ': ' || why"
                        " FROM omissions WHERE %d OR match_id NOT IN played_matches",
                        of_results);
}

bool omissions_exist(sqlite3 *db, bool of_results)
{
    sqlite3_stmt *const rows = list_omissions(db, of_results);
    const bool exist = sqlite3_step(rows) == SQLITE_ROW;

    sqlite3_finalize(rows);
    return exist;
}

void omissions_log(sqlite3 *db, bool of_results)
{
    sqlite3_stmt *const rows = list_omissions(db, of_results);

    while (sqlite3_step(rows) == SQLITE_ROW)
        log_note("%.*s", SPAN_ARGS(column_text(rows, 0)));
    sqlite3_finalize(rows);
}
