/*
 * The protocol lines around each death and stuck spot, found in one pass over a tape: the lines
 * just before and after it, and the events that led up to it.
 */
#ifndef GBTAPE_ANALYZE_REPORT_EXCERPTS_H
#define GBTAPE_ANALYZE_REPORT_EXCERPTS_H

#include "analyze/figures/fact_tables.h"
#include "lib/tape/read/tape.h"

/* Adds to page_lines, each line once. It reads the whole tape, and so comes across every flaw. */
bool excerpts_store(struct fact_tables *tables, struct tape *tape, int64_t tape_id,
                    struct error *error);

#endif
