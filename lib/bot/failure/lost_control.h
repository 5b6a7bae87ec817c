/* Finds out why a bot is beyond gbtape's control, or could not start under it. */
#ifndef GBTAPE_BOT_FAILURE_LOST_CONTROL_H
#define GBTAPE_BOT_FAILURE_LOST_CONTROL_H

#include "lib/bot/failure/output.h"
#include "lib/bot/process/bot.h"

/* For a connection that it made past the preloaded library. Appends a clause. */
void lost_control_explain(const struct bot *bot, int fd, struct buffer *out);

/* Appends a report's lines for a bot that never connected. */
void lost_control_advise(const struct bot *bot, bool has_crashed, const struct output *output,
                         struct buffer *out);

#endif
