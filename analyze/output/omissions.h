/* What must be said of the matches behind a figure: which are left out, and which are simulated. */
#ifndef GBTAPE_ANALYZE_OUTPUT_OMISSIONS_H
#define GBTAPE_ANALYZE_OUTPUT_OMISSIONS_H

#include <sqlite3.h>
#include <stdbool.h>

/* Each leaves out the matches that those before it do, and more. */
enum omitted_from { FROM_RULES, FROM_TOTALS, FROM_RESULTS };

bool omissions_exist(sqlite3 *db, enum omitted_from from);

/* These go to standard error, for output that has no room for another section. */
void omissions_log(sqlite3 *db, enum omitted_from from);
void omissions_log_simulation(sqlite3 *db);

#endif
