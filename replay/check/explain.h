/* Tells the user about the differences, the first one foremost. */
#ifndef GBTAPE_REPLAY_CHECK_EXPLAIN_H
#define GBTAPE_REPLAY_CHECK_EXPLAIN_H

#include "lib/bot/process/launch.h"
#include "replay/check/differences.h"
#include "replay/source/connection_group.h"

struct finding {
    struct tape *tape;
    const struct connection_group *group;
    const struct connection *connection;
    const struct run_settings *settings; /* of the run that is explained */
    const struct bot_options *bot;
    const struct match_rules *rules;
    const struct command_log *expected;
    const struct command_log *actual;
    const char *labels[2]; /* for those two, of equal length */
    difference_list differences;
};

/* Each needs at least one difference. */
void explain_place(const struct finding *finding, struct buffer *out);
void explain_differences(const struct finding *finding, struct buffer *out);

/* Lines with the replay command that runs the bot up to that tape time. */
void explain_replay_command(const struct tape *tape, const struct connection_group *group,
                            const struct bot_options *bot, const struct run_settings *settings,
                            int64_t time_us, struct buffer *out);

#endif
