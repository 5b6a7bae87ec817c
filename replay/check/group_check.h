/* Checks the bot against one group of one tape. */
#ifndef GBTAPE_REPLAY_CHECK_GROUP_CHECK_H
#define GBTAPE_REPLAY_CHECK_GROUP_CHECK_H

#include "lib/bot/process/launch.h"
#include "lib/protocol/command_match.h"
#include "replay/source/connection_group.h"

struct check_options {
    bool updates;
    bool allows_idle;
    bool computes_paths;
    int64_t runs; /* 0 if the user did not say */
    double speed;
    int64_t cpu_limit_us; /* for the average batch; or NEVER */
    struct match_rules rules;
    struct bot_options bot;
};

/* In rising order of gravity. */
enum grade { GRADE_PASSED, GRADE_UPDATED, GRADE_FAILED, GRADE_UNCLEAR, GRADE_ERROR };

struct verdict {
    enum grade grade;
    int64_t duration_us;
    bool may_be_disturbed; /* by another copy of the bot, in one of its runs */
    struct buffer summary; /* one line, without its end */
    struct buffer details; /* indented lines */
};

/* The tape's file is closed, before and after. */
void group_check_run(struct tape *tape, const struct connection_group *group,
                     const struct check_options *check, struct verdict *verdict);

void verdict_set_error(struct verdict *verdict, const struct error *error);
void verdict_free(struct verdict *verdict);

#endif
