/* Copies what can be read of one tape into another. */
#ifndef GBTAPE_TAPE_WRITE_COPY_H
#define GBTAPE_TAPE_WRITE_COPY_H

#include "lib/tape/read/tape.h"
#include "lib/tape/write/run_copier.h"
#include "lib/tape/write/writer.h"

/* Opens a new tape that has the time base of `source`, and keeps passwords as they are there. */
struct writer *copy_open_target(const struct tape *source, const char *path, bool replaces,
                                struct error *error);

/* The row that a copy gets. One that is still open is ended, since the copy will not grow. */
struct connection copy_connection(const struct tape *source, const struct connection *original);

/* The caller sets `source`, `name`, `writer`, and optionally `shift_us` and `marks_losses`. */
struct tape_copy {
    struct tape *source;
    const char *name; /* of the source, for progress messages */
    struct writer *writer;
    int64_t shift_us;  /* is added to every time */
    bool marks_losses; /* a connection whose row is lost keeps its number, and gets a gap */

    struct run_copier runs;
    struct track **tracks; /* by the connection's index; NULL unless it is being written */
    size_t begun_count;
};

/* Writes all runs and connections, with gaps in place of damaged blocks. */
bool copy_tape(struct tape_copy *copy, struct error *error);

#endif
