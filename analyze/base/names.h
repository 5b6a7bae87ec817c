/*
 * Keeps the ids and names that come off the wire, as valid UTF-8 of bounded length. Each id is
 * kept once, whatever its case, so ids are compared by their address. Zeroed, it is empty.
 */
#ifndef GBTAPE_ANALYZE_BASE_NAMES_H
#define GBTAPE_ANALYZE_BASE_NAMES_H

#include "analyze/base/classes.h"
#include "analyze/base/lookup.h"
#include "lib/util/array.h"

struct names {
    ARRAY(struct name *) all;
    struct lookup by_hash;
};

/* These give NULL for a value that is missing, empty or None. */
const char *names_id(struct names *names, struct span value);
const struct game_class *names_class(struct names *names, struct span value);

/* A copy of its own, for text whose case matters. */
const char *names_text(struct names *names, struct span text);

/* Ignores case. */
uint64_t names_hash(struct span text);

void names_free(struct names *names);

#endif
