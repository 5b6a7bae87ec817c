/* Puts packed rows into a database. */
#ifndef GBTAPE_ANALYZE_FIGURES_INSERTER_H
#define GBTAPE_ANALYZE_FIGURES_INSERTER_H

#include "analyze/figures/fact_tables.h"
#include "lib/util/error.h"

/* Picks rows by their values. */
struct row_filter {
    bool (*wants)(const void *context, const struct value *row); /* NULL for all */
    const void *context;
};

struct inserter;

/* A database can have one at a time. */
struct inserter *inserter_new(sqlite3 *db);

/* `before` has the ids that earlier rows have used. The first failure is kept for inserter_finish.
 */
void inserter_add_table(struct inserter *inserter, const struct fact_table *table,
                        struct fact_ids before, struct row_filter filter);

/* Frees it. False if any row could not be added. */
bool inserter_finish(struct inserter *inserter, struct error *error);

/* Inserts rows whose ids stay as they are, and frees them. */
bool tables_move_to(struct fact_tables *tables, sqlite3 *db, struct error *error);

#endif
