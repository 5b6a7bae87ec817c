/* The figures of `stats --compare`, with intervals that hold for all of them together. */
#ifndef GBTAPE_ANALYZE_OUTPUT_COMPARISON_H
#define GBTAPE_ANALYZE_OUTPUT_COMPARISON_H

#include <sqlite3.h>

#include "lib/util/error.h"

/* Fills the table `comparison` from the view `compared_figures`. Both are in sections.sql. */
bool comparison_store(sqlite3 *db, struct error *error);

#endif
