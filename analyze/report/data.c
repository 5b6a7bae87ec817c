#include "analyze/report/data.h"

#include <math.h>

#include "lib/util/text.h"

void data_append_text(struct buffer *out, struct span text)
{
    struct buffer printable = {0};

    text_append_printable(&printable, text);
    text_append_json(out, buffer_span(&printable));
    buffer_free(&printable);
}

static void append_value(struct buffer *out, sqlite3_stmt *query, int column)
{
    sqlite3_value *const value = sqlite3_column_value(query, column);
    const int type = sqlite3_value_type(value);

    if (type == SQLITE_INTEGER)
        buffer_append_integer(out, sqlite3_value_int64(value));
    else if (type == SQLITE_FLOAT && isfinite(sqlite3_value_double(value)))
        sql_append_real(out, sqlite3_value_double(value));
    else if (type == SQLITE_TEXT)
        data_append_text(out, column_text(query, column));
    else
        buffer_append(out, SPAN("null"));
}

static void append_rows(struct buffer *out, sqlite3_stmt *query)
{
    const int columns = sqlite3_column_count(query);

    for (int i = 0; i < columns; i++) {
        buffer_append(out, i == 0 ? SPAN("[[") : SPAN(","));
        text_append_json(out, span_of(sqlite3_column_name(query, i)));
    }
    while (sqlite3_step(query) == SQLITE_ROW) {
        for (int i = 0; i < columns; i++) {
            buffer_append(out, i == 0 ? SPAN("],[") : SPAN(","));
            append_value(out, query, i);
        }
    }
    buffer_append(out, SPAN("]]"));
}

static bool append_table(struct buffer *out, sqlite3 *db, struct span name)
{
    sqlite3_stmt *const query = sql_preparef(db, "SELECT * FROM page_%.*s", SPAN_ARGS(name));

    text_append_json(out, name);
    buffer_push(out, ':');
    append_rows(out, query);
    return sql_finish(query);
}

bool data_append_tables(struct buffer *out, sqlite3 *db, struct error *error)
{
    sqlite3_stmt *const names =
        sql_prepare(db, "SELECT substr(name, 6) FROM temp.sqlite_schema WHERE name GLOB 'page_*'");
    bool ok = true;

    while (ok && sqlite3_step(names) == SQLITE_ROW) {
        ok = append_table(out, db, column_text(names, 0)) || REPORT_FAIL(db, error);
        buffer_push(out, ',');
    }
    return (sql_finish(names) || REPORT_FAIL(db, error)) && ok;
}
