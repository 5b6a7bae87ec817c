/* The page's table `lines`: the protocol around each spot. Other threads read it off the tapes. */
#ifndef GBTAPE_ANALYZE_REPORT_EXCERPTS_H
#define GBTAPE_ANALYZE_REPORT_EXCERPTS_H

#include "analyze/analysis.h"

/* Zeroed, it is empty. While the report follows, it spares reading a tape again for the same lines.
 */
struct excerpts {
    ARRAY(struct excerpt_job *) jobs;
};

/* Starts to read the lines that the view `wanted_excerpts` asks for. */
bool excerpts_start(struct excerpts *excerpts, const struct analysis *analysis,
                    struct task_pool *pool, struct error *error);

/* Appends the table as JSON. It must be called even if excerpts_start failed. */
void excerpts_finish(struct excerpts *excerpts, struct task_pool *pool, struct buffer *json);
void excerpts_free(struct excerpts *excerpts);

#endif
