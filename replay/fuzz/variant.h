/* One run of the bot on a tape with some mutations, and the tape of what it was really sent. */
#ifndef GBTAPE_REPLAY_FUZZ_VARIANT_H
#define GBTAPE_REPLAY_FUZZ_VARIANT_H

#include "replay/fuzz/behaviour.h"
#include "replay/fuzz/mutations.h"
#include "replay/server/bot_run.h"
#include "replay/source/playback.h"

/* A group of connections from one of the user's tapes, ready to be varied. */
struct fuzz_input {
    struct tape *tape;
    struct editable_tape editable;
    struct playback playback; /* without sources */
    struct bot_options bot;
    ARRAY(size_t) kinds; /* of the mutations that it has a place for */
    int64_t start_us;
    int64_t end_us;
};

struct variant {
    const struct fuzz_input *input;
    struct mutation mutations[MOST_MUTATIONS];
    size_t count;
    int64_t until_us; /* where the server closes; 0 for a while after the last change */
};

struct variant_result {
    struct bot_run outcome;
    uint32_t signature; /* the same for the same failure, and 0 for none */
    int64_t until_us;
    struct behaviour behaviour;
};

struct fuzz_input fuzz_input_load(struct tape *tape, const struct connection_group *group,
                                  const struct bot_options *bot);
void fuzz_input_free(struct fuzz_input *input);

/* With a path, a failure of that signature is saved there as a new tape. */
struct saving {
    const char *path;
    uint32_t signature;
};

/* False if the bot could not be started, or the tape saved. Free the result either way. */
bool variant_run(const struct variant *variant, struct saving saving, struct variant_result *result,
                 struct error *error);
void variant_result_free(struct variant_result *result);

#endif
