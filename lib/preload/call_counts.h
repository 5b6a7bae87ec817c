/* What calls.c shares with the two files that record and follow timings. */
#ifndef GBTAPE_PRELOAD_CALL_COUNTS_H
#define GBTAPE_PRELOAD_CALL_COUNTS_H

#include "lib/preload/timing.h"

/*
 * Each takes the thread's counts, with this call not yet among them. It adds the call, and returns
 * whether timings decide what the thread's clock shows at present.
 */
bool timings_record(struct timing *counts, enum call_kind kind);
bool timings_follow(struct timing *counts, enum call_kind kind);

#endif
