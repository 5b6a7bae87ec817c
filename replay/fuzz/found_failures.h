/* The distinct failures that fuzz has found: each explained, saved as a tape and shrunk. */
#ifndef GBTAPE_REPLAY_FUZZ_FOUND_FAILURES_H
#define GBTAPE_REPLAY_FUZZ_FOUND_FAILURES_H

#include "replay/fuzz/variant.h"

struct discovery {
    uint32_t signature;
    struct variant variant; /* with only the mutations that it needs */
    char *path;             /* NULL if it did not fail a second time */
    struct buffer summary;
    struct buffer report;
    size_t runs;
};

/* Zero it and set the first. */
struct discoveries {
    const char *folder;
    ARRAY(struct discovery) list;
};

/* Counts a run that failed so. A new failure is run again, until its cause is known. */
bool discoveries_add(struct discoveries *discoveries, const struct variant *variant,
                     uint32_t signature, const struct failure *failure, struct error *error);

/* Whether a mutation of that kind is known to be enough for a failure. */
bool discoveries_blame(const struct discoveries *discoveries, size_t kind);

void discoveries_shrink(const struct discoveries *discoveries, size_t jobs, int64_t time_each_us);
void discoveries_print(const struct discoveries *discoveries);
bool discoveries_save_junit(const struct discoveries *discoveries, const char *path,
                            struct error *error);
void discoveries_free(struct discoveries *discoveries);

#endif
