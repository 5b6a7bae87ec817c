/*
 * A file that takes its name only once it is whole. Every output is written as one.
 * A draft is removed when a signal or a lack of memory ends the program, and one that a kill
 * has left is taken over by the next attempt.
 */
#ifndef GBTAPE_UTIL_DRAFT_H
#define GBTAPE_UTIL_DRAFT_H

#include "lib/util/error.h"

struct draft {
    char *target; /* with links resolved */
    char *path;
    int fd;
};

/* It is empty. Waits while another process has a draft of that file. */
bool draft_begin(struct draft *draft, const char *target, struct error *error);

/* Both end the draft, even on failure. */
bool draft_finish(struct draft *draft, struct error *error);
void draft_discard(struct draft *draft);

bool draft_is_being_written(const char *target);

#endif
