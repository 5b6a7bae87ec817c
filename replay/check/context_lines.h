/* What a bot had just been told at a batch, the most telling lines kept. */
#ifndef GBTAPE_REPLAY_CHECK_CONTEXT_LINES_H
#define GBTAPE_REPLAY_CHECK_CONTEXT_LINES_H

#include "lib/tape/read/tape.h"
#include "lib/util/buffer.h"

enum { MOST_TOLD_LINES = 10 };

struct told {
    struct buffer lines[MOST_TOLD_LINES + 1];
    size_t count;
    size_t left_out;
    int64_t last_us; /* the tape time of the last line before the next batch */
};

/* The events that led up to the batch, the batch, and what came before the next. */
struct told told_collect(struct tape *tape, int64_t connection, int64_t batch);

/* The last event among them or, failing that, what the bot saw of itself; empty if neither. */
struct span told_main_line(const struct told *told);

void told_free(struct told *told);

#endif
