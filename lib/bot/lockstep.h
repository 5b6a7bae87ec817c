/* Decides when a bot is ready for the server's next read, live and in a replay alike. */
#ifndef GBTAPE_BOT_LOCKSTEP_H
#define GBTAPE_BOT_LOCKSTEP_H

#include "lib/bot/bot.h"
#include "lib/bot/dialogue.h"

/* Zero it and set the first four. */
struct lockstep {
    struct bot *bot;
    const struct bot_options *options;
    const struct dialogue *dialogue;
    int fd; /* our end of the connection */

    int64_t settled_ends;
    int64_t settled_at_us;  /* no step goes before this */
    int64_t next_end_at_us; /* nor one that ends a batch before this */
    int busy_looks;         /* since it was last ready */
    int running_looks;      /* those of them in which it ran */
};

/* Never waits. If the bot is not ready, `retry_us` gets the monotonic time to ask again. */
bool lockstep_is_ready(struct lockstep *lockstep, bool may_end_batch, int64_t *retry_us);

/* Whether the step that starts these bytes ends a batch, for a bot to which that matters. */
bool lockstep_ends_batch(const struct lockstep *lockstep, struct span bytes);

/*
 * How many of these bytes to send as one step. A bot that needs time to settle thinks on a thread
 * of its own, which would race with its reader for whatever follows an END: its step ends there.
 */
size_t lockstep_step_size(const struct lockstep *lockstep, struct span bytes);

/* How much of what it was sent the bot has not read; 0 if the kernel will not say. */
uint64_t lockstep_unread_bytes(const struct lockstep *lockstep);

/* Whether a bot that will not get ready has been running rather than blocked. */
bool lockstep_is_spinning(const struct lockstep *lockstep);

#endif
