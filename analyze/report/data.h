/* Turns the page_ tables and views of report.sql into the JSON that page/data.js reads. */
#ifndef GBTAPE_ANALYZE_REPORT_DATA_H
#define GBTAPE_ANALYZE_REPORT_DATA_H

#include <sqlite3.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"

/* {NAME: [[COLUMN, ...], [VALUE, ...], ...], ...}, with all text made printable. */
bool data_append_json(struct buffer *out, sqlite3 *db, struct error *error);

/* Sets the error to what the database last said, and returns false. */
bool data_fail(sqlite3 *db, struct error *error);

/* Finalizes a query that was stepped to its end. False if it failed, or was never prepared. */
bool data_finish(sqlite3 *db, sqlite3_stmt *query, struct error *error);

#endif
