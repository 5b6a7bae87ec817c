#include "analyze/report/data.h"

#include <math.h>

#include "analyze/output/rows.h"
#include "lib/util/alloc.h"
#include "lib/util/text.h"

bool data_fail(sqlite3 *db, struct error *error)
{
    return FAIL(error, "cannot work out the report: %s", sqlite3_errmsg(db));
}

bool data_finish(sqlite3 *db, sqlite3_stmt *query, struct error *error)
{
    return (query != NULL && sqlite3_finalize(query) == SQLITE_OK) || data_fail(db, error);
}

static void append_value(struct buffer *out, sqlite3_stmt *query, int column)
{
    const int type = sqlite3_column_type(query, column);
    struct buffer printable = {0};

    if (type == SQLITE_TEXT) {
        text_append_printable(&printable, column_text(query, column));
        text_append_json(out, buffer_span(&printable));
        buffer_free(&printable);
    } else if (type == SQLITE_NULL || !isfinite(sqlite3_column_double(query, column))) {
        buffer_append(out, SPAN("null"));
    } else {
        buffer_append(out, column_text(query, column));
    }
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

static bool append_table(struct buffer *out, sqlite3 *db, struct span name, struct error *error)
{
    char *const sql = xasprintf("SELECT * FROM page_%.*s", SPAN_ARGS(name));
    sqlite3_stmt *query = NULL;

    text_append_json(out, name);
    buffer_push(out, ':');
    if (sqlite3_prepare_v2(db, sql, -1, &query, NULL) == SQLITE_OK)
        append_rows(out, query);
    free(sql);
    return data_finish(db, query, error);
}

bool data_append_json(struct buffer *out, sqlite3 *db, struct error *error)
{
    sqlite3_stmt *names = NULL;
    bool ok = true;

    sqlite3_prepare_v2(db,
                       "SELECT substr(name, 6) FROM temp.sqlite_schema WHERE name GLOB 'page_*'",
                       -1, &names, NULL);
    for (size_t i = 0; ok && sqlite3_step(names) == SQLITE_ROW; i++) {
        buffer_push(out, i == 0 ? '{' : ',');
        ok = append_table(out, db, column_text(names, 0), error);
    }
    buffer_push(out, '}');
    return data_finish(db, names, error) && ok;
}
