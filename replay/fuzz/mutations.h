/* The ways in which a run can be varied: another seed, another network or another game. */
#ifndef GBTAPE_REPLAY_FUZZ_MUTATIONS_H
#define GBTAPE_REPLAY_FUZZ_MUTATIONS_H

#include "lib/util/clock.h"
#include "replay/server/faults.h"
#include "replay/source/editable_tape.h"

enum { MOST_MUTATIONS = 6, MUTATION_OF_SEED = 0 };

struct mutation {
    size_t kind;
    int64_t time_us; /* near which it takes effect */
    uint64_t choice; /* seeds whatever else is open */
};

/* What is played. Mutations change it. */
struct varied_tape {
    struct editable_tape editable;
    struct faults faults;
    int64_t seed;                /* or BOT_UNSET */
    int64_t empty_paths_from_us; /* or NEVER */
    int64_t changed_us;          /* when the latest change that has a time took effect; or 0 */
};

/* Plain ones come before those that build on them. */
size_t mutation_kind_count(void);

/* False if the tape has no place for it. */
bool mutation_apply(const struct mutation *mutation, struct varied_tape *varied);

/* A clause to follow "fails when". */
void mutation_append_description(const struct mutation *mutation, struct buffer *out);

#endif
