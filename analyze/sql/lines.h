/*
 * The lines of tapes as the SQL table `lines`, and functions that take a line apart. gbtape and the
 * loadable extension share this; docs/sql.md describes it.
 */
#ifndef GBTAPE_ANALYZE_SQL_LINES_H
#define GBTAPE_ANALYZE_SQL_LINES_H

#include <sqlite3.h>
#include <stddef.h>

/* The tapes that `lines` reads when it is given no path. */
struct lines_source {
    char *const *paths;
    size_t path_count;
    size_t flaw_count; /* that queries have come across */
};

/*
 * `source` must outlast the database. With none, the tape is the database itself. Both return an
 * SQLite result code.
 */
int lines_add_table(sqlite3 *db, struct lines_source *source);
int lines_add_functions(sqlite3 *db);

#endif
