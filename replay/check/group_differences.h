/* Compares all the connections of a group, and finds the difference that came first. */
#ifndef GBTAPE_REPLAY_CHECK_GROUP_DIFFERENCES_H
#define GBTAPE_REPLAY_CHECK_GROUP_DIFFERENCES_H

#include "replay/check/difference_counts.h"
#include "replay/check/explain.h"
#include "replay/check/reference.h"

struct group_differences {
    size_t count;
    struct finding first; /* of the connection that differs first */
    int64_t first_by_us;  /* the tape time by which that had happened */
    bool is_only_later;   /* on each connection that differs: see differences_are_only_delays */
    tally types;
};

/* `common` has what all findings share. With a `later` run, that is compared with `run`. */
struct group_differences group_differences_find(struct finding common,
                                                const struct reference *reference,
                                                const struct bot_run *run,
                                                const struct bot_run *later);
void group_differences_free(struct group_differences *differences);

/* Lines that say how a run that did not fail stands to the failure on the tape. */
void group_differences_explain_recorded_failure(const struct group_differences *differences,
                                                const struct connection_group *group,
                                                struct buffer *out);

#endif
