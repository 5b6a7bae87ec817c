/* Analyses tapes once, or again and again while they are being recorded. */
#ifndef GBTAPE_ANALYZE_OUTPUT_FOLLOW_H
#define GBTAPE_ANALYZE_OUTPUT_FOLLOW_H

#include "analyze/analysis.h"

struct viewer {
    /* `tapes` has the paths that were analysed. */
    bool (*show)(void *context, const struct analysis *analysis,
                 const struct analysis_request *tapes, struct error *error);
    void *context;

    /*
     * It goes on until the recorder has closed the tapes, or a stop is requested. A path that is a
     * pattern, such as cup-*.db, is expanded each time, and then only a stop request ends it.
     */
    bool follows;
};

bool follow_run(const struct analysis_request *request, struct viewer viewer, size_t *flaw_count,
                struct error *error);

#endif
