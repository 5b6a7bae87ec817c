/* Saves a stretch of a tape as a new tape. */
#ifndef GBTAPE_TAPE_WRITE_CUT_H
#define GBTAPE_TAPE_WRITE_CUT_H

#include "lib/tape/read/moment.h"

/*
 * With `connection_id` 0 it saves each connection that the window touches. Returns how many it has
 * saved; 0 after a failure or a stop request, which leave no file.
 */
size_t cut_save(struct tape *tape, int64_t connection_id, struct window window, const char *path,
                struct error *error);

#endif
