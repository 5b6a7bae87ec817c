/* Reads what the bots of a tape's runs printed, in the order of time. */
#ifndef GBTAPE_TAPE_READ_RUN_OUTPUT_H
#define GBTAPE_TAPE_READ_RUN_OUTPUT_H

#include "lib/tape/read/runs.h"

struct printed_run {
    int64_t id;
    int64_t next;
    bool has_event;
    struct run_event event;
};

/* Zero it and set the first. */
struct printed_reader {
    struct tape *tape;
    ARRAY(struct printed_run) runs;
};

/* A run that it has already is ignored. */
void printed_reader_add_run(struct printed_reader *reader, int64_t id);

/* Gives the next line, or count of lines left out, if that is from before `time_us`. */
bool printed_reader_next(struct printed_reader *reader, int64_t time_us, int64_t *run,
                         struct run_event *event);

void printed_reader_free(struct printed_reader *reader);

#endif
