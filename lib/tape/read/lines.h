/* Reads a tape as lines. A line has the time of the read that completed it. */
#ifndef GBTAPE_TAPE_READ_LINES_H
#define GBTAPE_TAPE_READ_LINES_H

#include "lib/tape/read/merge.h"

struct line {
    int64_t time_us;
    int64_t connection;
    enum side side;
    struct span text; /* without its line end */
    bool is_cut_off;  /* by a gap or by the end of the connection */
    bool follows_gap; /* so its start, and lines before it, may be missing */
};

struct line_reader;

/* Gives the selection's lines from `from_us` on, in the tape's order. */
struct line_reader *line_reader_open(struct tape *tape, const struct selection *selection);
void line_reader_close(struct line_reader *reader);

/* The line's text lasts until the next call. After tape_refresh there may be more. */
bool line_reader_next(struct line_reader *reader, struct line *line);

#endif
