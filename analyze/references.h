/* Finds what the statistics' times and labels stand for on a tape, for its other commands. */
#ifndef GBTAPE_ANALYZE_REFERENCES_H
#define GBTAPE_ANALYZE_REFERENCES_H

#include "lib/tape/read/tape.h"
#include "lib/util/lookup.h"

struct moment_text {
    char text[64];
};

/*
 * Replaces a moment such as match:1:59 or match2:0:04-5s with its tape time, and leaves any other
 * as it is. With no number it is the first match that is no warm-up. `*text` may be NULL; a new
 * one is put in `room`.
 */
bool references_resolve_moment(struct tape *tape, const char **text, struct moment_text *room,
                               struct error *error);

/* Adds the connections of the players with that label or id, unless it is a connection's name. */
bool references_find_player(const struct tape *tape, const char *label, struct lookup *connections,
                            struct error *error);

#endif
