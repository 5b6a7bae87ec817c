/*
 * Which tables and views an output needs, so that no others are worked out.
 *
 * An output names what it reads, or hands over its SQL. Each statement of a script belongs to the
 * table or view that it makes, indexes or changes. It is needed if that is, and then so is every
 * table that it reads. In other text any word counts as a table's name, which can only cost time.
 */
#ifndef GBTAPE_ANALYZE_FIGURES_NEEDS_H
#define GBTAPE_ANALYZE_FIGURES_NEEDS_H

#include <sqlite3.h>

#include "lib/util/array.h"
#include "lib/util/lookup.h"
#include "lib/util/span.h"

/* Zeroed, it needs nothing. */
struct needs {
    struct lookup words; /* by names_hash */
    ARRAY(struct statement) statements;
    bool has_every_table; /* but the large ones stay empty, unless they are named */
};

/* Every word of the text, which is a list of names or a query. */
void needs_add(struct needs *needs, const char *text);

/* The tables that a script of ours reads, which is run whole. */
void needs_add_code(struct needs *needs, const char *script);

/* As needs_add, for a user's SQL, which may look at the schema, or expect the episodes of coaching.
 */
void needs_add_query(struct needs *needs, const char *sql);

/* Lets what is needed draw on a script, which must last. */
void needs_add_script(struct needs *needs, const char *script);

/* Whether they name a table or view of the scripts that were added to `others`. */
bool needs_name_any(const struct needs *needs, const struct needs *others);

/* Adds all that the needed statements name. Call it before the functions below. */
void needs_complete(struct needs *needs);

bool needs_has(const struct needs *needs, const char *table);

/* Runs the needed statements of a script that was added. After a failure, ask sqlite3_errmsg. */
bool needs_run(const struct needs *needs, sqlite3 *db, const char *script);

/* The tables with a row for each position or batch. */
bool table_is_large(const char *table);

void needs_free(struct needs *needs);

#endif
