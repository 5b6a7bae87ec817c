/* The ids that the server has named on a connection, as it spelled them. */
#ifndef GBTAPE_LINT_NAMED_IDS_H
#define GBTAPE_LINT_NAMED_IDS_H

#include "lib/util/buffer.h"
#include "lib/util/lookup.h"

/* Zeroed, it is empty. */
struct named_ids {
    struct buffer spellings; /* each with a NUL after it */
    struct lookup offsets;
    bool is_incomplete; /* the server may have named others */
};

void named_ids_add(struct named_ids *ids, struct span id);

/* The id itself if it was named; or else one that differs only in case; or else empty. */
struct span named_ids_find(const struct named_ids *ids, struct span id);

void named_ids_free(struct named_ids *ids);

#endif
