/*
 * The matches that totals leave out. With `of_results`, that includes those which are left out only
 * of wins and ratings.
 */
#ifndef GBTAPE_ANALYZE_OUTPUT_OMISSIONS_H
#define GBTAPE_ANALYZE_OUTPUT_OMISSIONS_H

#include <sqlite3.h>
#include <stdbool.h>

bool omissions_exist(sqlite3 *db, bool of_results);

/* Names them on standard error, for output that has no room for another section. */
void omissions_log(sqlite3 *db, bool of_results);

#endif
