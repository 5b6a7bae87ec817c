/* One HTML file that shows every match on the tapes, and loads nothing. */
#ifndef GBTAPE_ANALYZE_REPORT_REPORT_H
#define GBTAPE_ANALYZE_REPORT_REPORT_H

#include <stddef.h>

#include "lib/util/error.h"

struct report_request {
    char *const *paths; /* of tapes */
    size_t path_count;
    const char *output_path; /* "-" is standard output */
};

/* A flawed tape is no failure: the report names its flaws, and they are counted. */
bool report_write(const struct report_request *request, size_t *flaw_count, struct error *error);

#endif
