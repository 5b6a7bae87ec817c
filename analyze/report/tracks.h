/*
 * Thins the players' positions to what the page needs to draw trails and play a match back.
 *
 * A *walk* is a stretch that one player covered with no jump in it. Its steps are "time x y z time
 * x
 * ...", each point as its difference from the one before, in hundredths of a second and 32nds of a
 * cell.
 */
#ifndef GBTAPE_ANALYZE_REPORT_TRACKS_H
#define GBTAPE_ANALYZE_REPORT_TRACKS_H

#include "analyze/report/eye.h"

/* The caller sets `analysis` and `fine`. */
struct tracks {
    const struct analysis *analysis;
    struct slices fine;
    double seconds_per_point;
    ARRAY(double) cell_sizes; /* of each match */
    struct buffer json;       /* the page's table `walks` */
};

bool tracks_prepare(struct tracks *tracks, struct error *error);

/* Fills `json`. It does not use the database, so it can be a task. */
void tracks_make(void *context);
void tracks_free(struct tracks *tracks);

#endif
