/* Checks the bot against one connection of one tape. */
#ifndef GBTAPE_REPLAY_CHECK_EXAMINE_H
#define GBTAPE_REPLAY_CHECK_EXAMINE_H

#include "lib/bot/bot.h"
#include "replay/command_match.h"

struct examination {
    bool updates;
    int64_t runs;
    double speed;
    struct match_rules rules;
    struct bot_options bot;
};

/* In rising order of gravity. */
enum grade { GRADE_PASSED, GRADE_UPDATED, GRADE_FAILED, GRADE_ERROR };

struct verdict {
    enum grade grade;
    int64_t duration_us;
    struct buffer summary; /* one line, without its end */
    struct buffer details; /* indented lines */
};

void examine_connection(const char *tape_path, int64_t connection,
                        const struct examination *examination, struct verdict *verdict);

void verdict_free(struct verdict *verdict);

#endif
