/* Saves a piece of a tape as a tape of its own. */
#ifndef GBTAPE_TAPE_WRITE_CUT_H
#define GBTAPE_TAPE_WRITE_CUT_H

#include "lib/tape/read/tape.h"

struct cut {
    const char *path;
    int64_t connection; /* 0 for each one that the window touches */
    const char *from;
    const char *to;
};

bool cut_save(struct tape *tape, const struct cut *cut, struct error *error);

#endif
