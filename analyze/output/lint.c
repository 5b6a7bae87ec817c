#include "analyze/output/lint.h"

#include "lib/util/text.h"

enum { TAPE, CONNECTION, PLAYER, RULE, SEVERITY, COUNT, TAPE_TIME, EXAMPLE, MESSAGE };

/* A connection that saw several matches has one row for them all. */
static const char findings_sql[] =
    "SELECT tape, f.connection, name AS player, rule, severity, sum(count) AS count,"
    " min(tape_time) AS tape_time, example, message"
    " FROM findings AS f LEFT JOIN players USING (player_id) WHERE instr(?, ',' || rule || ',') = 0"
    " GROUP BY tape, f.connection, rule, severity, message"
    " ORDER BY tape, f.connection, severity, tape_time";

static void append_finding(sqlite3_stmt *row, struct buffer *text)
{
    const long long count = sqlite3_column_int64(row, COUNT);
    /* Rounded down, so that the line is the first from that moment on. */
    const long long milliseconds =
        (long long)(sqlite3_column_double(row, TAPE_TIME) * 1e6 + 0.5) / 1000;

    buffer_printf(text, "%.*s: ", SPAN_ARGS(column_text(row, SEVERITY)));
    text_append_printable(text, column_text(row, TAPE));
    buffer_printf(text, " connection %.*s", SPAN_ARGS(column_text(row, CONNECTION)));
    if (column_text(row, PLAYER).size > 0) {
        buffer_printf(text, " (");
        text_append_printable(text, column_text(row, PLAYER));
        buffer_push(text, ')');
    }
    buffer_printf(text, ": %.*s [%.*s]\n  %lld time%s, first at %lld.%03lld: %.*s\n",
                  SPAN_ARGS(column_text(row, MESSAGE)), SPAN_ARGS(column_text(row, RULE)), count,
                  text_plural((uint64_t)count), milliseconds / 1000, milliseconds % 1000,
                  SPAN_ARGS(column_text(row, EXAMPLE)));
}

static size_t print_findings(sqlite3_stmt *query, enum format format, FILE *out)
{
    struct rows rows = {.out = out, .format = FORMAT_JSON, .query = query, .indent = 2};
    struct buffer text = {0};
    size_t errors = 0;
    size_t count = 0;

    if (format == FORMAT_JSON) {
        fputs("{\n  \"findings\": ", out);
        rows_begin(&rows);
    }
    for (; sqlite3_step(query) == SQLITE_ROW; count++) {
        errors += span_equal(column_text(query, SEVERITY), SPAN("error"));
        if (format == FORMAT_JSON)
            rows_add(&rows);
        else
            append_finding(query, &text);
    }
    if (format == FORMAT_JSON) {
        rows_finish(&rows);
        buffer_printf(&text, "\n}\n");
    } else {
        buffer_printf(&text, "%zu error%s, %zu note%s\n", errors, text_plural(errors),
                      count - errors, text_plural(count - errors));
    }
    buffer_flush(&text, out);
    buffer_free(&text);
    return errors;
}

bool lint_print(sqlite3 *db, enum format format, const struct rule_set *ignored, FILE *out,
                size_t *error_count, struct error *error)
{
    struct buffer names = {0};
    sqlite3_stmt *const query = sql_prepare(db, findings_sql);

    for (enum lint_rule rule = 0; rule < RULE_COUNT; rule++)
        if (ignored->has[rule])
            buffer_printf(&names, ",%s,", lint_rule_name(rule));
    if (query != NULL) {
        sqlite3_bind_text(query, 1, buffer_text(&names), -1, SQLITE_STATIC);
        *error_count = print_findings(query, format, out);
    }
    const bool ok = sql_finish(query);
    buffer_free(&names);
    return ok || SQL_FAIL(db, error, "cannot list the findings");
}
