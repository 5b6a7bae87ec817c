#ifndef GBTAPE_ANALYZE_TOURNAMENT_RATINGS_H
#define GBTAPE_ANALYZE_TOURNAMENT_RATINGS_H

#include <sqlite3.h>

#include "lib/util/error.h"

/* Fills the table `ratings` from `results`. */
bool ratings_store(sqlite3 *db, struct error *error);

#endif
