/* The scoreboard of the latest match and a feed of its kills, for `stats --follow`. */
#ifndef GBTAPE_ANALYZE_OUTPUT_LIVE_H
#define GBTAPE_ANALYZE_OUTPUT_LIVE_H

#include <stdint.h>

#include "analyze/analysis.h"
#include "lib/util/buffer.h"

/* The caller sets `out`. A terminal is redrawn; anything else gets only what is new. */
struct live_view {
    FILE *out;
    int64_t kills_shown;
    struct buffer board; /* as it was last shown */
};

bool live_view_update(struct live_view *view, sqlite3 *db, struct error *error);

#endif
