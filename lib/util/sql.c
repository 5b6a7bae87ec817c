#include "lib/util/sql.h"

#include <math.h>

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

/* SQLite gives up to 15 digits, so any whole number of millionths below 10^9 comes out exactly. */
void sql_append_real(struct buffer *out, double number)
{
    const int64_t millionths = fabs(number) < 1e9 ? llround(fabs(number) * 1e6) : 0;
    char text[32];

    if (millionths < 100 || (double)millionths / 1e6 != fabs(number)) {
        buffer_append(out, span_of(sqlite3_snprintf(sizeof text, text, "%!.15g", number)));
        return;
    }
    buffer_append(out, number < 0 ? SPAN("-") : SPAN(""));
    buffer_append_integer(out, millionths / 1000000);
    buffer_push(out, '.');
    int64_t rest = millionths % 1000000;

    do
        buffer_push(out, (char)('0' + rest / 100000));
    while ((rest = rest % 100000 * 10) > 0);
}

void column_append_number(struct buffer *out, sqlite3_stmt *query, int column)
{
    if (sqlite3_column_type(query, column) == SQLITE_INTEGER)
        buffer_append_integer(out, sqlite3_column_int64(query, column));
    else
        sql_append_real(out, sqlite3_column_double(query, column));
}

bool sql_integer(sqlite3 *db, const char *sql, int64_t *value)
{
    sqlite3_stmt *const query = sql_prepare(db, sql);
    const bool has_row = sqlite3_step(query) == SQLITE_ROW;

    if (has_row)
        *value = sqlite3_column_int64(query, 0);
    return sql_finish(query) && has_row;
}
