/*
 * Gives recorded replies the ids of the live bot's requests. A reply answers the live request that
 * asks what the recorded one asked; any other reply goes out as it was recorded.
 */
#ifndef GBTAPE_REPLAY_SOURCE_REPLY_IDS_H
#define GBTAPE_REPLAY_SOURCE_REPLY_IDS_H

#include <stdint.h>

#include "lib/protocol/message.h"
#include "lib/protocol/open_requests.h"

/* Zeroed at the start of a connection. */
struct reply_ids {
    open_requests recorded;
    open_requests live; /* marked once they have been reported as overdue */
    bool is_inside_line;
    struct buffer held; /* the start of a line that may turn out to need a new id */
    struct buffer out;
};

/* Commands that are no requests are ignored. */
void reply_ids_note_recorded(struct reply_ids *ids, struct span command);
void reply_ids_note_live(struct reply_ids *ids, struct span command, int64_t batch);

/* What to send for this read; valid until the next call. */
struct span reply_ids_rewrite(struct reply_ids *ids, struct span bytes);

/* What was held back for a line end that never came. */
struct span reply_ids_take_held(struct reply_ids *ids);

/* The oldest live request of that type whose like the tape has not asked; NULL if there is none. */
const struct open_request *reply_ids_find_unrecorded(const struct reply_ids *ids,
                                                     enum message_type type);

/* For one that has been answered some other way. */
void reply_ids_forget(struct reply_ids *ids, const struct open_request *request);

/* Gives each live request made up to that batch and still unanswered, once. NULL when done. */
const struct open_request *reply_ids_next_overdue(struct reply_ids *ids, int64_t batch);

void reply_ids_free(struct reply_ids *ids);

#endif
