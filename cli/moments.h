/* The options that name moments. */
#ifndef GBTAPE_CLI_MOMENTS_H
#define GBTAPE_CLI_MOMENTS_H

#include "lib/tape/read/tape.h"

/* Turns those that are times in a match into tape times. `drop` may be NULL. */
bool moments_prepare(struct tape *tape, const char **from, const char **to, const char **drop,
                     struct error *error);

#endif
