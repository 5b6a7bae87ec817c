#include "lib/util/sql.h"

#include "lib/util/alloc.h"

bool sql_run(sqlite3 *db, const char *sql)
{
    return sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK;
}

bool sql_runf(sqlite3 *db, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *const sql = or_die(sqlite3_vmprintf(format, arguments));
    va_end(arguments);

    const bool ok = sql_run(db, sql);

    sqlite3_free(sql);
    return ok;
}

sqlite3_stmt *sql_prepare(sqlite3 *db, const char *sql)
{
    sqlite3_stmt *query = NULL;

    sqlite3_prepare_v2(db, sql, -1, &query, NULL);
    return query;
}

sqlite3_stmt *sql_preparef(sqlite3 *db, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *const sql = or_die(sqlite3_vmprintf(format, arguments));
    va_end(arguments);

    sqlite3_stmt *const query = sql_prepare(db, sql);

    sqlite3_free(sql);
    return query;
}

bool sql_finish(sqlite3_stmt *query)
{
    return query != NULL && sqlite3_finalize(query) == SQLITE_OK;
}

struct span column_text(sqlite3_stmt *query, int column)
{
    const char *const bytes = sqlite3_column_blob(query, column);

    return (struct span){bytes ? bytes : "", (size_t)sqlite3_column_bytes(query, column)};
}

bool sql_integer(sqlite3 *db, const char *sql, int64_t *value)
{
    sqlite3_stmt *const query = sql_prepare(db, sql);
    const bool has_row = sqlite3_step(query) == SQLITE_ROW;

    if (has_row)
        *value = sqlite3_column_int64(query, 0);
    return sql_finish(query) && has_row;
}
