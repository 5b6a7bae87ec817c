/* One run of the bot with a seed and some mutations, on a tape or in the world. */
#ifndef GBTAPE_REPLAY_FUZZ_VARIANT_H
#define GBTAPE_REPLAY_FUZZ_VARIANT_H

#include "lib/bot/failure/failure.h"
#include "replay/fuzz/behaviour.h"
#include "replay/fuzz/input.h"

struct variant {
    const struct fuzz_input *input;
    bool is_in_world;
    int64_t seed; /* BOT_UNSET for the tape as it is */
    struct mutation mutations[MOST_MUTATIONS];
    size_t count;
    int64_t length_us; /* after which the server ends it; 0 for a while after the last change */
};

struct variant_result {
    struct bot_outcome bot;
    uint32_t signature; /* the same for the same failure, and 0 for none */
    int64_t length_us;  /* that is enough to show the failure */
    struct behaviour behaviour;
};

/* With a path, a failure of that signature is saved there as a new tape. */
struct saving {
    const char *path;
    uint32_t signature;
};

/*
 * False if the bot could not be started or the tape saved, and at a stop request. Free the result
 * either way.
 */
bool variant_run(const struct variant *variant, struct saving saving, struct variant_result *result,
                 struct error *error);

void variant_result_free(struct variant_result *result);

#endif
