/* Short forms of the SQLite calls that every query needs. After a failure, ask sqlite3_errmsg. */
#ifndef GBTAPE_UTIL_SQL_H
#define GBTAPE_UTIL_SQL_H

#include <sqlite3.h>
#include <stdint.h>

#include "lib/util/buffer.h"
#include "lib/util/error.h"
#include "lib/util/span.h"

/* The functions that end in f take the formats of sqlite3_mprintf, such as %Q. */
bool sql_run(sqlite3 *db, const char *sql);
bool sql_runf(sqlite3 *db, const char *format, ...);

/* NULL on failure. SQLite lets that be bound and stepped, so sql_finish can be the only check. */
sqlite3_stmt *sql_prepare(sqlite3 *db, const char *sql);
sqlite3_stmt *sql_preparef(sqlite3 *db, const char *format, ...);

/* Frees the query. False if it was not prepared, or if its last step failed. */
bool sql_finish(sqlite3_stmt *query);

/* The text or bytes in a column of the current row; empty for NULL. */
struct span column_text(sqlite3_stmt *query, int column);

/* These append a number as SQLite spells it, but the usual ones several times as fast. */
void sql_append_real(struct buffer *out, double number);
void column_append_number(struct buffer *out, sqlite3_stmt *query, int column);

/* The first column of the first row. False if there is none. */
bool sql_integer(sqlite3 *db, const char *sql, int64_t *value);

/* For `return SQL_FAIL(db, error, "cannot ...")`: adds what SQLite says went wrong. */
#define SQL_FAIL(db, error, ...)                                                                   \
    (error_set(error, "%s", sqlite3_errmsg(db)), FAIL_WRAP(error, __VA_ARGS__))

#endif
