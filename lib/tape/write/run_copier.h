/* Copies runs to another tape along with their connections, each when it is first needed. */
#ifndef GBTAPE_TAPE_WRITE_RUN_COPIER_H
#define GBTAPE_TAPE_WRITE_RUN_COPIER_H

#include "lib/tape/read/moment.h"
#include "lib/tape/read/runs.h"
#include "lib/tape/write/writer.h"
#include "lib/util/lookup.h"

/* Zero it and set the first four. */
struct run_copier {
    struct tape *source;
    struct writer *writer;
    struct window window; /* of the output to keep */
    int64_t shift_us;
    struct lookup ids;
};

/* The id of the copy of that run, which is one of the source's or a changed one. */
int64_t run_copier_copy(struct run_copier *copier, const struct run *run);

/* The connection, naming the copy of its run. */
struct connection run_copier_adopt(struct run_copier *copier, const struct connection *connection);

/* Copies every run, those without connections too. */
void run_copier_copy_all(struct run_copier *copier);

void run_copier_free(struct run_copier *copier);

#endif
