/*
 * A bot that learns saves what it has learnt, and so would start a replay as another bot. The tape
 * therefore holds the earlier contents of the data files that the live run read and changed, and
 * the names of those that it created.
 */
#ifndef GBTAPE_BOT_FILES_EARLIER_STATE_H
#define GBTAPE_BOT_FILES_EARLIER_STATE_H

#include "lib/preload/shared_page.h"
#include "lib/tape/run_setup.h"

/* Has the preloaded library leave its notes in a new folder, which is named after the page. */
bool earlier_state_watch(struct user_files *files, const char *page_path);

/* Once the run has ended. Returns why a replay cannot start from the same state, or NULL. */
const char *earlier_state_store(const struct shared_page *page, struct run_event_sink sink,
                                int64_t start_us);

/* Call it inside the private view. A file that would lie outside becomes the `refused_path`. */
void earlier_state_restore(const struct run_setup *setup, struct user_files *files);

#endif
