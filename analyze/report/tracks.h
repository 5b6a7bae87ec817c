/* Thins the players' positions to what the page needs to draw trails and play a match back. */
#ifndef GBTAPE_ANALYZE_REPORT_TRACKS_H
#define GBTAPE_ANALYZE_REPORT_TRACKS_H

#include "analyze/figures/fact_tables.h"

/* Fills page_walks. */
bool tracks_store(struct fact_tables *tables, struct error *error);

#endif
