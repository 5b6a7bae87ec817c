/* Prints the rows of a query as a table, as a JSON array of objects, or as CSV. */
#ifndef GBTAPE_ANALYZE_OUTPUT_ROWS_H
#define GBTAPE_ANALYZE_OUTPUT_ROWS_H

#include "lib/util/sql.h"
#include "lib/util/table.h"

/* In the order of FORMAT_NAMES. */
enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };
#define FORMAT_NAMES "text|json|csv"

/*
 * The caller sets `out`, `format`, `query` and, where they apply, `is_section` and `indent`. It
 * then calls rows_begin, rows_add after each step of the query that gives a row, and rows_finish.
 */
struct rows {
    FILE *out;
    enum format format;
    sqlite3_stmt *query;

    /*
     * The query is one of sections.sql, whose column names say how each is shown. Otherwise every
     * column is printed as it is.
     */
    bool is_section;
    int indent; /* of the line on which a JSON array starts */

    ARRAY(struct shown_column) fields; /* the columns that are shown */
    int unreported_column;             /* if any field may be too low */
    struct table table;
    struct buffer line;
    size_t count;
};

void rows_begin(struct rows *rows);

/* Prints the query's current row. */
void rows_add(struct rows *rows);

void rows_finish(struct rows *rows);

/* The current row of a section as the members of a JSON object, each on a line. */
void rows_print_members(sqlite3_stmt *query, int indent, FILE *out);

#endif
