/*
 * The JSON that page/data.js reads, with all text made printable:
 *
 *     {NAME: [[COLUMN, ...], [VALUE, ...], ...], ...}
 */
#ifndef GBTAPE_ANALYZE_REPORT_DATA_H
#define GBTAPE_ANALYZE_REPORT_DATA_H

#include "lib/util/sql.h"

/* Appends a member for each table or view that is named page_NAME, with a comma after it. */
bool data_append_tables(struct buffer *out, sqlite3 *db, struct error *error);

/* Appends text as a value. */
void data_append_text(struct buffer *out, struct span text);

#define REPORT_FAIL(db, error) SQL_FAIL(db, error, "cannot work out the report")

#endif
