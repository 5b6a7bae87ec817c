/* The distinct failures that fuzz has found: each explained, saved as a tape and shrunk. */
#ifndef GBTAPE_REPLAY_FUZZ_FOUND_FAILURES_H
#define GBTAPE_REPLAY_FUZZ_FOUND_FAILURES_H

#include "replay/fuzz/variant.h"

struct found_failure {
    uint32_t signature;
    struct bot_outcome bot; /* of the run that is on its tape */
    struct variant variant; /* with only the mutations that it needs */
    enum { REPEAT_UNTRIED, REPEAT_PASSED, REPEAT_FAILED } repeat;
    char *path; /* NULL unless it has a tape */
    struct buffer summary;
    size_t runs;
};

/* The caller sets `folder`. Each failure's whole tape is kept in its subfolder "whole". */
struct found_failures {
    const char *folder;
    ARRAY(struct found_failure) list;
};

/* Counts a run that failed so. A new failure is run again, until its cause is known. */
bool found_failures_add(struct found_failures *found, const struct variant *variant,
                        uint32_t signature, const struct failure *failure, struct error *error);

/* Whether a mutation of that kind is known to be enough for a failure. */
bool found_failures_blame(const struct found_failures *found, const struct mutation_kind *kind);

/* False if a shrunk tape could not be saved. */
bool found_failures_shrink(const struct found_failures *found, size_t jobs, int64_t time_each_us,
                           struct error *error);

/* Keeps what the bot wrote in the run on each failure's tape. The reports then say where. */
void found_failures_keep_files(struct found_failures *found);

void found_failures_print(const struct found_failures *found);
bool found_failures_save_junit(const struct found_failures *found, const char *path,
                               struct error *error);
void found_failures_free(struct found_failures *found);

#endif
