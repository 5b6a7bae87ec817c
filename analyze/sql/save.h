#ifndef GBTAPE_ANALYZE_SQL_SAVE_H
#define GBTAPE_ANALYZE_SQL_SAVE_H

#include <sqlite3.h>

#include "lib/util/error.h"

/* Turns an analysis's views into tables, and writes it all to a file. */
bool save_facts(sqlite3 *db, const char *path, bool with_lines, struct error *error);

#endif
