/* Runs a user's SQL over the lines, the facts and the views of tapes. It can write to no file. */
#ifndef GBTAPE_ANALYZE_SQL_QUERY_H
#define GBTAPE_ANALYZE_SQL_QUERY_H

#include "analyze/analysis.h"
#include "analyze/output/rows.h"
#include "lib/util/error.h"

struct query_request {
    struct analysis_request tapes; /* without needs: the query decides those */
    const char *sql;               /* one or more statements, or NULL */
    enum format format;
    const char *save_path; /* for the facts and the statistics, as plain tables; or NULL */
    bool saves_lines;
};

/* Sets `flaw_count` as tape_flaw_count has it. */
bool query_run(const struct query_request *request, FILE *out, size_t *flaw_count,
               struct error *error);

#endif
