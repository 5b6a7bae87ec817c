/* Prints the table `findings` as `gbtape lint` does. */
#ifndef GBTAPE_ANALYZE_OUTPUT_LINT_H
#define GBTAPE_ANALYZE_OUTPUT_LINT_H

#include "analyze/output/rows.h"
#include "lib/lint/rules.h"

/* As text or JSON. */
bool lint_print(sqlite3 *db, enum format format, const struct rule_set *ignored, FILE *out,
                size_t *error_count, struct error *error);

#endif
