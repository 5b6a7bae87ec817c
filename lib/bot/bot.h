/* Runs the user's bot with a clock and seed of our choosing. Nothing it starts outlives it. */
#ifndef GBTAPE_BOT_BOT_H
#define GBTAPE_BOT_BOT_H

#include "lib/bot/idle.h"
#include "lib/bot/launch.h"
#include "lib/util/buffer.h"

struct bot;

/* Where the clock starts for a seed that the user chose. */
int64_t bot_clock_origin_for(int64_t seed);

/* Gives the connection that seed and its clock, if the user chose one that it does not have. */
void bot_apply_seed(const struct bot_options *options, struct connection *connection);

struct bot *bot_start(const struct bot_options *options, const struct bot_launch *launch,
                      struct error *error);

void bot_set_clock(struct bot *bot, int64_t unix_us);
enum activity bot_activity(struct bot *bot);

/* Whether the other end of this connection is the bot's. If the kernel will not say, it is. */
bool bot_owns_connection(const struct bot *bot, int fd);

/* Becomes readable, and stays so, when the bot ends. */
int bot_end_fd(const struct bot *bot);
bool bot_has_ended(const struct bot *bot);

/* Gives it this long to end by itself, then ends it. Returns whether it did end by itself. */
bool bot_stop(struct bot *bot, int64_t grace_us);

/* These three are for after bot_stop. The status is as wait(2) gives it. */
int bot_wait_status(const struct bot *bot);
bool bot_output_has_matched(const struct bot *bot);
void bot_append_output_tail(const struct bot *bot, struct buffer *out);

void bot_free(struct bot *bot);

#endif
