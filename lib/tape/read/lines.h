/* Reads a tape as lines. */
#ifndef GBTAPE_TAPE_READ_LINES_H
#define GBTAPE_TAPE_READ_LINES_H

#include "lib/tape/line.h"
#include "lib/tape/read/merge.h"

struct line_reader;

/* Gives the selection's lines from `from_us` on, in the tape's order. */
struct line_reader *line_reader_open(struct tape *tape, const struct selection *selection);
void line_reader_close(struct line_reader *reader);

/* The line's text lasts until the next call. After tape_refresh there may be more. */
bool line_reader_next(struct line_reader *reader, struct line *line);

#endif
