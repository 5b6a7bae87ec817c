/* Finds where two runs of a bot differ. */
#ifndef GBTAPE_REPLAY_CHECK_DIFFERENCES_H
#define GBTAPE_REPLAY_CHECK_DIFFERENCES_H

#include "lib/protocol/command_match.h"
#include "replay/server/command_log.h"

#define NO_COMMAND SIZE_MAX

/* Indexes into the two logs. A command that was added or is missing has NO_COMMAND for one. */
struct command_difference {
    size_t expected;
    size_t actual;
    int64_t batch;
};

typedef ARRAY(struct command_difference) difference_list;

/* Each batch must have the same commands in the same order. */
difference_list differences_find_exact(const struct match_rules *rules,
                                       const struct command_log *expected,
                                       const struct command_log *actual);

/*
 * Against a live recording, whose timing was not ours: each command needs a like one within a batch
 * of it, however often either is repeated.
 */
difference_list differences_find_loose(const struct match_rules *rules,
                                       const struct command_log *expected,
                                       const struct command_log *actual);

/* Drops the last differences, as far as they are commands that were added from that batch on. */
void differences_allow_additions(difference_list *differences, int64_t first_batch);

/* Whether the expected commands are the first of the actual ones, but fall further and further
 * behind. */
bool differences_are_only_delays(const struct match_rules *rules,
                                 const struct command_log *expected,
                                 const struct command_log *actual);

#endif
