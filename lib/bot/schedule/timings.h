/*
 * Carries timings (lib/preload/timing.h) from the shared page to the tape, and back.
 *
 * On the tape each is a row of LEB128 integers: its kind, times two, plus one for a pause; its
 * thread; its `since_us`; its `time_us` less that; and its five counts.
 */
#ifndef GBTAPE_BOT_SCHEDULE_TIMINGS_H
#define GBTAPE_BOT_SCHEDULE_TIMINGS_H

#include "lib/preload/shared_page.h"
#include "lib/util/array.h"
#include "lib/util/buffer.h"

typedef ARRAY(struct timing) timing_list;

/* Moves those that the bot has finished writing to `stored`. */
void timings_take(struct shared_page *page, struct buffer *stored);

/* In the order that the page needs. It stops at the first that makes no sense. */
timing_list timings_decode(struct span stored);

#endif
