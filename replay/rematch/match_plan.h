/* What all rematches of one tape have in common: the map, the rules, the players and the start. */
#ifndef GBTAPE_REPLAY_REMATCH_MATCH_PLAN_H
#define GBTAPE_REPLAY_REMATCH_MATCH_PLAN_H

#include "lib/world/server/drift.h"
#include "replay/source/connection_group.h"

enum { OPPONENTS_OF_THE_TAPE = -1, NO_MOMENT = -1 };

/* What the user asked for. Its texts must outlast the plan. */
struct match_options {
    struct choice choice;       /* the bot whose place is taken; without one, the tape's first */
    const char *from;           /* a moment; or NULL */
    int64_t time_us;            /* game time; 0 for the tape's limit */
    int64_t opponents;          /* built-in ones; or OPPONENTS_OF_THE_TAPE */
    const char *const *against; /* shell commands */
    size_t against_count;
    const char *navmesh; /* NULL to look for one beside the bot */
    bool skips_drift;
};

struct match_plan {
    struct match_options options;
    struct tape *tape;
    struct connection_group group;
    int64_t moment_us; /* the tape time at which the world takes over; or NO_MOMENT */
    struct scenario *scenario;
    char *navmesh; /* the file that is in use; or NULL */
    struct drift_result drift;
};

/*
 * NULL if the world cannot play the tape. `bot` is the bot's command line, or NULL. The tape must
 * outlast the plan. Its file is left closed, as tape_close_file does, so that the caller can fork.
 */
struct match_plan *match_plan_new(struct tape *tape, const struct match_options *options,
                                  char *const *bot, struct error *error);

/* The same for a caller that has chosen the group. It leaves the tape's file open. */
struct match_plan *match_plan_for_group(struct tape *tape, const struct connection_group *group,
                                        const struct match_options *options, char *const *bot,
                                        struct error *error);

void match_plan_free(struct match_plan *plan);

/* Lines that say what is simulated, what is not, and how far the world drifts from the tape. */
void match_plan_append_description(const struct match_plan *plan, struct buffer *out);

#endif
