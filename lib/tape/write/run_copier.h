/* Copies runs to another tape along with their connections, each when it is first needed. */
#ifndef GBTAPE_TAPE_WRITE_RUN_COPIER_H
#define GBTAPE_TAPE_WRITE_RUN_COPIER_H

#include "lib/tape/read/moment.h"
#include "lib/tape/read/runs.h"
#include "lib/tape/run_settings.h"
#include "lib/tape/write/writer.h"
#include "lib/util/lookup.h"

/* The caller sets `source`, `writer`, `window` and, to move the runs in time, `shift_us`. */
struct run_copier {
    struct tape *source;
    struct writer *writer;
    struct window window; /* the bot's output outside it is left out */
    int64_t shift_us;
    const struct run_settings *settings; /* in place of the run's own; may be NULL */
    struct lookup ids;                   /* of the copies, by the ids of the originals */
};

/* Copies the run unless that is done, and returns the copy's id. `run` may be an edited one. */
int64_t run_copier_copy(struct run_copier *copier, const struct run *run);

/* Copies the connection's run, and returns the connection with `run` set to the copy. */
struct connection run_copier_adopt(struct run_copier *copier, const struct connection *connection);

void run_copier_free(struct run_copier *copier);

#endif
