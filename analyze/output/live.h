/* The scoreboard of the latest match and a feed of the kills, for `stats --follow`. */
#ifndef GBTAPE_ANALYZE_OUTPUT_LIVE_H
#define GBTAPE_ANALYZE_OUTPUT_LIVE_H

#include <stdio.h>

#include "analyze/analysis.h"

/* Goes on as follow_run does. A terminal is redrawn; anything else gets only what is new. */
bool live_show(struct analysis_request *request, FILE *out, size_t *flaw_count,
               struct error *error);

#endif
