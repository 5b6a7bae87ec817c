/* Reads an organiser's CSV file into the table `roster`. */
#ifndef GBTAPE_ANALYZE_TOURNAMENT_ROSTER_H
#define GBTAPE_ANALYZE_TOURNAMENT_ROSTER_H

#include <sqlite3.h>

#include "lib/util/error.h"

bool roster_store(sqlite3 *db, const char *path, struct error *error);

/* Once roster.sql has run: warns of each row that picked nobody. */
void roster_warn_of_unused_rows(sqlite3 *db, const char *path);

#endif
