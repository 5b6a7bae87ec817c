/*
 * Writes one HTML file that shows every match on the tapes, and loads nothing.
 *
 * report.sql and eye.sql pick and thin the data. data.c turns each table or view named page_NAME
 * into JSON, where it is called NAME. tracks.c adds the positions, and excerpts.c the quoted lines.
 * page.c puts that into the HTML, with the CSS and the scripts of page/. The scripts start at
 * main.js, and types.d.ts describes their data.
 *
 * To show another figure of a player, add its name to types.d.ts and a column to figures.js.
 * `make lint-page` checks the scripts with tsc and ESLint. The tests in tests/report/ drive the
 * chromium on PATH, and read its PDF with poppler.
 */
#ifndef GBTAPE_ANALYZE_REPORT_REPORT_H
#define GBTAPE_ANALYZE_REPORT_REPORT_H

#include "analyze/analysis.h"

struct report_request {
    struct analysis_request tapes;
    const char *output_path; /* "-" is standard output */
    bool follows;            /* as follow.h has it; the page then keeps itself fresh */
    const char *const *navmesh_paths;
    size_t navmesh_count;
};

/* A flawed tape is no failure: the report names its flaws, and they are counted. */
bool report_write(const struct report_request *request, size_t *flaw_count, struct error *error);

#endif
