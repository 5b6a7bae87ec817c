/* One line of a connection. It has the time of the read that completed it. */
#ifndef GBTAPE_TAPE_LINE_H
#define GBTAPE_TAPE_LINE_H

#include <stdint.h>

#include "lib/protocol/side.h"
#include "lib/protocol/types.h"
#include "lib/util/span.h"

struct line {
    int64_t time_us;
    int64_t connection;
    enum side side;
    struct span text; /* without its line end */
    bool is_cut_off;  /* by a gap or by the end of the connection */
    bool follows_gap; /* so its start, and lines before it, may be missing */
    bool has_bare_lf; /* a command that ends so, which the game does not hear */
};

struct line_listener {
    void (*hear)(void *context, enum message_type type, const struct line *line); /* may be NULL */
    void *context;
};

#endif
