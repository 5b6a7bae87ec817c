/* Reads a tape into connection_facts, one period of time after another, to bound the memory. */
#ifndef GBTAPE_ANALYZE_READ_TAPE_FACTS_H
#define GBTAPE_ANALYZE_READ_TAPE_FACTS_H

#include "analyze/read/connection_facts.h"
#include "lib/tape/read/tape.h"

struct tape_facts;

struct tape_facts *tape_facts_open(struct tape *tape, enum detail detail);

/*
 * Reads the next period, and appends the connection_facts that have ended, for the caller to free.
 * All that began before `*complete_us` have then been given. That is NEVER at the tape's end.
 */
bool tape_facts_read(struct tape_facts *all, facts_list *complete, int64_t *complete_us,
                     struct error *error);

/* This frees the names and ids that the facts point to. */
void tape_facts_close(struct tape_facts *all);

#endif
