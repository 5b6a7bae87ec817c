/* A group of connections from one of the user's tapes, and the ways in which it can be varied. */
#ifndef GBTAPE_REPLAY_FUZZ_INPUT_H
#define GBTAPE_REPLAY_FUZZ_INPUT_H

#include "lib/bot/process/launch.h"
#include "replay/fuzz/mutations.h"
#include "replay/rematch/match_plan.h"

struct fuzz_input {
    struct tape *tape; /* its file is closed between runs */
    struct connection_group group;
    struct bot_options bot;
    struct match_plan *plan; /* NULL if the world cannot play it */
    bool owns_plan;
    bool avoids_world; /* the bot does not join there */
    /* For each kind of mutation: tape times with a line that it can edit, at most one a second. */
    ARRAY(int64_t) * edit_times;
};

/*
 * The caller sets `tape`, `group` and `bot`. It shares the world of `previous`, which may be NULL,
 * if that is of the same tape and map. Free it either way.
 */
bool fuzz_input_load(struct fuzz_input *input, const struct fuzz_input *previous,
                     struct error *error);
void fuzz_input_free(struct fuzz_input *input);

bool fuzz_input_has_world(const struct fuzz_input *input);

/* Whether a run on the tape, or one in the world, has a place for that kind. */
bool fuzz_input_allows(const struct fuzz_input *input, const struct mutation_kind *kind,
                       bool is_in_world);

/* How long a run lasts that no mutation cuts short. */
int64_t fuzz_input_length_us(const struct fuzz_input *input, bool is_in_world);

/* When an edit takes effect on the tape: at the first line from `after_us` on, or else the last. */
int64_t fuzz_input_edit_time_us(const struct fuzz_input *input, const struct mutation *mutation);

#endif
