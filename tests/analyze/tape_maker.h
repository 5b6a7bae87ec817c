/* Makes a tape of a transcript with what only a recorder knows: a date, addresses and a run. */
#ifndef GBTAPE_TESTS_ANALYZE_TAPE_MAKER_H
#define GBTAPE_TESTS_ANALYZE_TAPE_MAKER_H

#include <stdbool.h>
#include <stddef.h>

#include "lib/tape/connection.h"
#include "lib/tape/run.h"

/* Each field may be left out. */
struct tape_recipe {
    const char *connections; /* the digits of those to take; all of 1 to 9 if NULL */
    const char *server;
    int64_t delay_us;   /* by which it begins after the usual date */
    bool clients_close; /* each connection, at its last line */
    const struct run *run;
    const struct run_event *events;
    size_t event_count;
};

/* Each connection has an identity of its own. */
void make_tape(const char *tape, const char *transcript, struct tape_recipe recipe);

#endif
