/* What a bot is held to on a group: a baseline for each connection, or else the tape itself. */
#ifndef GBTAPE_REPLAY_CHECK_REFERENCE_H
#define GBTAPE_REPLAY_CHECK_REFERENCE_H

#include "replay/check/baseline.h"
#include "replay/check/compare.h"
#include "replay/server/bot_run.h"

struct reference {
    const struct tape *tape;
    const struct connection_group *group;
    ARRAY(struct baseline) baselines; /* one for each connection, or none */
    int64_t seed;
    bool is_of_release_1;
};

/* It is the tape until baselines are loaded. */
void reference_open(struct reference *reference, const struct tape *tape,
                    const struct connection_group *group);

/* Having none is no error; having some of them is. */
bool reference_load_baselines(struct reference *reference, struct error *error);

/* Saves the run's commands as the baselines, and names the files. */
bool reference_save(const struct reference *reference, const struct bot_run *outcome, int64_t seed,
                    struct buffer *names, struct error *error);

/* "the tape" or "the baseline". */
const char *reference_name(const struct reference *reference);

/* `index` is a connection's in the group, and `result` is of playing that connection. */
const struct command_log *reference_commands(const struct reference *reference, size_t index,
                                             const struct play_result *result);
difference_list reference_compare(const struct reference *reference, size_t index,
                                  const struct bot_options *bot, const struct match_rules *rules,
                                  const struct play_result *result);

/* Why it may be no fair test of a bot, as a sentence; NULL if it is one. */
const char *reference_unfairness(const struct reference *reference);

void reference_free(struct reference *reference);

#endif
