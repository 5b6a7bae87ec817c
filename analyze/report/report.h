/* One HTML file that shows every match on the tapes, and loads nothing. */
#ifndef GBTAPE_ANALYZE_REPORT_REPORT_H
#define GBTAPE_ANALYZE_REPORT_REPORT_H

#include "analyze/analysis.h"

struct report_request {
    struct analysis_request tapes;
    const char *output_path; /* "-" is standard output */
    bool follows;            /* as follow.h has it; the page then reloads itself */
};

/* A flawed tape is no failure: the report names its flaws, and they are counted. */
bool report_write(const struct report_request *request, size_t *flaw_count, struct error *error);

#endif
