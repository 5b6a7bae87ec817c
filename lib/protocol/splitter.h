/*
 * Cuts one direction's bytes into lines, however they were divided into reads.
 *
 * The server's lines end at LF, with or without a CR before it. A client's end where the game
 * ends them, at CR with or without an LF after it, and also at a bare LF, which the game ignores.
 */
#ifndef GBTAPE_PROTOCOL_SPLITTER_H
#define GBTAPE_PROTOCOL_SPLITTER_H

#include "lib/protocol/side.h"
#include "lib/util/buffer.h"

/* Bounds memory: a line that is still open at this length is handed over as it is. */
enum { SPLITTER_LONGEST_LINE = 16 << 20 };

/* Set `side`, and zero the rest. */
struct splitter {
    enum side side;
    bool has_seen_bare_lf; /* from a client */
    bool has_bare_lf;      /* the last line that it gave */
    bool follows_cr;
    bool is_partial_spent;
    struct buffer partial;
};

/*
 * Takes bytes off `input` up to the end of the next line, and gives that line without its end.
 * The line is valid until the next call. False once the input is used up.
 */
bool splitter_next(struct splitter *splitter, struct span *input, struct span *line);

/* The start of a line whose end has not come yet; empty between lines. */
struct span splitter_partial(const struct splitter *splitter);

/* Whether the next byte, whatever it is, will start a line. */
static inline bool splitter_is_between_lines(const struct splitter *splitter)
{
    return (splitter->partial.size == 0 || splitter->is_partial_spent) && !splitter->follows_cr;
}

/* Gives up waiting for that end, at a gap or a close. False if no line was open. */
bool splitter_finish(struct splitter *splitter, struct span *line);

void splitter_free(struct splitter *splitter);

#endif
