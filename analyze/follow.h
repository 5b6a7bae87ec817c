/*
 * Analyses tapes again and again while they are being recorded. Each line is read once: the rows of
 * a match that is over are kept, and only a match that is under way is worked out anew.
 */
#ifndef GBTAPE_ANALYZE_FOLLOW_H
#define GBTAPE_ANALYZE_FOLLOW_H

#include "analyze/analysis.h"

struct viewer {
    /* Called at first, after each change, and at the end, when `is_live` is false. */
    bool (*show)(void *context, const struct analysis *analysis, struct error *error);
    void *context;

    /* It gets only the scores and kills of the matches that have changed, and of the latest. */
    bool wants_only_news;
};

/*
 * It goes on until the recorder has closed the tapes, or a stop is requested. A path that is a
 * pattern, such as cup-*.db, is expanded each time, and then only a stop request ends it.
 */
bool follow_run(struct analysis_request *request, struct viewer viewer, size_t *flaw_count,
                struct error *error);

#endif
