/* Reads what the bots of a tape's runs printed, in the order of time. */
#ifndef GBTAPE_TAPE_READ_RUN_OUTPUT_H
#define GBTAPE_TAPE_READ_RUN_OUTPUT_H

#include "lib/tape/read/runs.h"

struct output_run {
    int64_t id;
    int64_t next;
    bool has_event;
    struct run_event event;
};

/* The caller sets `tape`, and then adds the runs to read. */
struct output_reader {
    struct tape *tape;
    ARRAY(struct output_run) runs;
};

/* Adding a run twice does no harm. */
void output_reader_add_run(struct output_reader *reader, int64_t id);

/* Gives the next line, or count of lines left out, if that is from before `time_us`. */
bool output_reader_next(struct output_reader *reader, int64_t time_us, int64_t *run,
                        struct run_event *event);

void output_reader_free(struct output_reader *reader);

#endif
