/* Prints a tape's traffic. */
#ifndef GBTAPE_TAPE_READ_LISTING_H
#define GBTAPE_TAPE_READ_LISTING_H

#include <stdio.h>

#include "lib/protocol/side.h"
#include "lib/tape/read/tape.h"
#include "lib/util/lookup.h"

enum listing_format { LISTING_TRANSCRIPT, LISTING_JSON_LINES, LISTING_RAW };

/* A line is listed if it passes every filter. A zero or NULL filter passes everything. */
struct listing {
    enum listing_format format;
    bool follows;
    bool shows_output; /* of the runs that the connections belong to */
    int64_t connection;
    const char *bot_name;
    struct lookup bot_connections; /* by id; if there are any, they stand for that name */
    bool hides[SIDE_COUNT];
    const char *const *types; /* each a list with commas */
    size_t type_count;
    const char *text;
    const char *from;
    const char *to;
};

bool listing_print(struct tape *tape, const struct listing *listing, FILE *stream,
                   struct error *error);

#endif
