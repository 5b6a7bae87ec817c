/* Turns the page_ tables and views of report.sql into the JSON that page/data.js reads. */
#ifndef GBTAPE_ANALYZE_REPORT_DATA_H
#define GBTAPE_ANALYZE_REPORT_DATA_H

#include "lib/util/buffer.h"
#include "lib/util/sql.h"

/* {NAME: [[COLUMN, ...], [VALUE, ...], ...], ...}, with all text made printable. */
bool data_append_json(struct buffer *out, sqlite3 *db, struct error *error);

#define REPORT_FAIL(db, error) SQL_FAIL(db, error, "cannot work out the report")

#endif
