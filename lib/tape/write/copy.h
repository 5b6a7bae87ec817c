/* Copies what can be read of one tape into another. */
#ifndef GBTAPE_TAPE_WRITE_COPY_H
#define GBTAPE_TAPE_WRITE_COPY_H

#include "lib/tape/read/tape.h"
#include "lib/tape/write/writer.h"

/* Opens a new tape that has the time base of `source`, and keeps passwords as they are there. */
struct writer *copy_open_target(const struct tape *source, const char *path, bool replaces,
                                struct error *error);

/* The row that a copy gets. One that is still open is ended, since the copy will not grow. */
struct connection copy_connection(const struct tape *source, const struct connection *original);

/* Everything, with gaps in place of damage. */
bool copy_tape(struct tape *source, const char *path, struct error *error);

#endif
