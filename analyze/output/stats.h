/* Prints the statistics of an analysis. */
#ifndef GBTAPE_ANALYZE_OUTPUT_STATS_H
#define GBTAPE_ANALYZE_OUTPUT_STATS_H

#include "analyze/analysis.h"
#include "analyze/output/rows.h"
#include "lib/util/error.h"

struct stats_request {
    enum format format;
    const char *const *sections; /* each a name, several with commas between them, or "all" */
    size_t section_count;        /* 0 for the format's usual ones */
    const char *player;          /* a name or an id; NULL for all */
    const char *compared[2];     /* each NAME or NAME@PATTERN; or NULL */
};

/* Finds what is wrong with a request before any tape is read, and what its analysis needs. */
bool stats_check(const struct stats_request *request, struct analysis_request *tapes,
                 struct error *error);

bool stats_print(const struct analysis *analysis, const struct stats_request *request, FILE *out,
                 struct error *error);

#endif
